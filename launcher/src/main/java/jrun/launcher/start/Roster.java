package jrun.launcher.start;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.daemon.boot.Bootstrap.Recruit;
import jrun.launcher.allocation.Host;
import jrun.rml.Names;
import jrun.rml.Tree;

/** Gives each host's daemon its name in the pool, and so its place in the tree. */
final class Roster {
    private final PoolConfig config;
    private final List<Enlistment> byHost = new ArrayList<>();
    private final Map<Integer, Enlistment> byName = new HashMap<>();
    private final Tree plannedTree;

    Roster(PoolConfig config) {
        this.config = config;
        // The launcher's own host gets the last name, which is always a leaf's.
        int nextRemote = 1;
        int nextLocal = config.hosts().size();
        List<Integer> inProcess = new ArrayList<>();
        for (Host host : config.hosts()) {
            Enlistment daemon = new Enlistment(host, host.local() ? nextLocal-- : nextRemote++);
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
    List<Enlistment> all() {
        return List.copyOf(byHost);
    }

    boolean has(int name) {
        return byName.containsKey(name);
    }

    Enlistment named(int name) {
        Enlistment daemon = byName.get(name);
        if (daemon == null) {
            throw new IllegalArgumentException("no daemon " + name);
        }
        return daemon;
    }

    /** Those that have to be started on other hosts. */
    List<Recruit> recruits() {
        List<Recruit> recruits = new ArrayList<>();
        for (Enlistment daemon : byHost) {
            if (!daemon.host().local()) {
                boolean listens = config.examining()
                        || !plannedTree.children(daemon.name()).isEmpty();
                recruits.add(new Recruit(daemon.host().name(), daemon.name(), listens));
            }
        }
        return recruits;
    }
}
