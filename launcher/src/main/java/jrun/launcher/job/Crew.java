package jrun.launcher.job;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jrun.daemon.message.JobOrder;
import jrun.daemon.message.Messenger;
import jrun.rml.Names;
import jrun.rml.Tree;

/** The daemons of one job, and which of them are still at work on it. */
final class Crew {
    private final JobOrder.Launch launch;
    private final Messenger messenger;
    private final Names members;
    private final Map<Integer, Integer> hostByDaemon = new HashMap<>();
    private final Set<Integer> active;

    Crew(JobOrder.Launch launch, Messenger messenger) {
        this.launch = launch;
        this.messenger = messenger;
        this.members = launch.members();
        this.active = new TreeSet<>(members.toList());
        for (int host = 0; host < launch.daemons().size(); host++) {
            hostByDaemon.put(launch.daemons().get(host), host);
        }
    }

    JobOrder.Launch launch() {
        return launch;
    }

    int job() {
        return launch.job();
    }

    Set<Integer> active() {
        return Collections.unmodifiableSet(active);
    }

    boolean isActive(int daemon) {
        return active.contains(daemon);
    }

    void dismiss(int daemon) {
        active.remove(daemon);
    }

    /** Frees what an unfinished fence holds in the daemons that relay it. */
    void disband() {
        active.clear();
        messenger.rml().abandon(job(), members);
    }

    /** Those that have ranks. */
    List<String> hosts() {
        List<String> hosts = new ArrayList<>();
        for (int daemon : launch.daemons()) {
            if (daemon != JobOrder.Launch.UNUSED) {
                hosts.add(hostOf(daemon));
            }
        }
        return hosts;
    }

    String hostOf(int daemon) {
        return launch.spec().hosts().get(hostByDaemon.getOrDefault(daemon, -1));
    }

    /** The job's other hosts through which the messages of these daemons pass. */
    List<String> relaysOf(Set<Integer> daemons) {
        Tree tree = messenger.rml().tree();
        Set<Integer> relays = new TreeSet<>();
        for (int daemon : daemons) {
            for (int above = tree.parent(daemon); above != Tree.ROOT; above = tree.parent(above)) {
                relays.add(above);
            }
        }
        relays.removeAll(daemons);
        return relays.stream()
                .filter(hostByDaemon::containsKey)
                .map(this::hostOf)
                .toList();
    }

    String hostOfRank(int rank) {
        return launch.spec().hosts().get(launch.spec().ranks().hostOf(rank));
    }

    int daemonOfRank(int rank) {
        return launch.daemons().get(launch.spec().ranks().hostOf(rank));
    }

    List<Integer> ranksOf(int daemon) {
        Integer host = hostByDaemon.get(daemon);
        return host == null
                ? List.of()
                : Arrays.stream(launch.spec().ranks().ranksOn(host)).boxed().toList();
    }

    void tell(int daemon, JobOrder order) {
        if (active.contains(daemon)) {
            messenger.send(daemon, order);
        }
    }

    void tell(Names daemons, JobOrder order) {
        messenger.broadcast(daemons, order);
    }

    /** Also those that have been given up on, in case they can still hear. */
    void tellAll(JobOrder order) {
        tell(members, order);
    }
}
