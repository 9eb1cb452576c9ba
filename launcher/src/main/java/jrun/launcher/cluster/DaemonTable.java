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
    private final List<DaemonStatus> reserve = new ArrayList<>();
    private final Map<Integer, DaemonStatus> byName = new HashMap<>();
    private final Tree plannedTree;

    DaemonTable(ClusterConfig config) {
        this.config = config;
        // The launcher's own host and the reserve get the last names, which are always those of leaves.
        int nextRemote = 1;
        int nextLocal = config.hosts().size();
        List<Integer> underRoot = new ArrayList<>();
        for (Host host : config.hosts()) {
            DaemonStatus daemon = new DaemonStatus(host, host.local() ? nextLocal-- : nextRemote++);
            byHost.add(daemon);
            byName.put(daemon.name(), daemon);
            if (host.local()) {
                underRoot.add(daemon.name());
            }
        }
        config.reserve().forEach(this::addToReserve);
        int size = byName.size() + config.replacements() + 1;
        this.plannedTree = new Tree(
                size, config.radix(), Names.range(byHost.size() + 1, size).plus(underRoot));
    }

    DaemonStatus addToReserve(Host host) {
        DaemonStatus daemon = new DaemonStatus(host, byName.size() + 1);
        reserve.add(daemon);
        byName.put(daemon.name(), daemon);
        return daemon;
    }

    /** The daemons and the launcher. */
    int size() {
        return plannedTree.size();
    }

    Tree plannedTree() {
        return plannedTree;
    }

    /** Those with which the cluster starts, in the order of the hosts. */
    List<DaemonStatus> initial() {
        return List.copyOf(byHost);
    }

    List<DaemonStatus> reserve() {
        return List.copyOf(reserve);
    }

    boolean has(int name) {
        return byName.containsKey(name);
    }

    DaemonStatus named(int name) {
        return Objects.requireNonNull(byName.get(name), "no such daemon");
    }

    /** Those of them that have to be started on other hosts. */
    List<Member> members(List<DaemonStatus> daemons) {
        List<Member> members = new ArrayList<>();
        for (DaemonStatus daemon : daemons) {
            if (!daemon.host().local()) {
                boolean listens = config.examining()
                        || !plannedTree.children(daemon.name()).isEmpty();
                members.add(new Member(daemon.host().name(), daemon.name(), listens));
            }
        }
        return members;
    }
}
