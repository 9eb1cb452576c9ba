package jrun.launcher.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jrun.protocol.Bootstrap.Member;
import jrun.rml.Names;
import jrun.rml.Tree;
import jrun.start.Host;

/** Gives each host's daemon its name in the cluster, and so its place in the tree. */
final class DaemonTable {
    private final ClusterConfig config;
    private final List<DaemonStatus> byHost = new ArrayList<>();
    private final Map<Integer, DaemonStatus> byName = new HashMap<>();
    private final Tree plannedTree;

    DaemonTable(ClusterConfig config) {
        this.config = config;
        // The launcher's own host gets the last name, which is always a leaf's.
        int nextRemote = 1;
        int nextLocal = config.hosts().size();
        List<Integer> inProcess = new ArrayList<>();
        for (Host host : config.hosts()) {
            DaemonStatus daemon = new DaemonStatus(host, host.local() ? nextLocal-- : nextRemote++);
            byHost.add(daemon);
            byName.put(daemon.name(), daemon);
            if (host.local()) {
                inProcess.add(daemon.name());
            }
        }
        this.plannedTree = new Tree(byHost.size() + 1, config.radix(), Names.of(inProcess));
    }

    /** The daemons and the launcher. */
    int size() {
        return plannedTree.size();
    }

    Tree plannedTree() {
        return plannedTree;
    }

    /** In the order of the hosts. */
    List<DaemonStatus> all() {
        return List.copyOf(byHost);
    }

    boolean has(int name) {
        return byName.containsKey(name);
    }

    DaemonStatus named(int name) {
        return Objects.requireNonNull(byName.get(name), "no such daemon");
    }

    /** Those that have to be started on other hosts. */
    List<Member> members() {
        List<Member> members = new ArrayList<>();
        for (DaemonStatus daemon : byHost) {
            if (!daemon.host().local()) {
                boolean listens = config.examining()
                        || !plannedTree.children(daemon.name()).isEmpty();
                members.add(new Member(daemon.host().name(), daemon.name(), listens));
            }
        }
        return members;
    }
}
