package jrun.launcher.runtime.job;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import jrun.protocol.ClusterOrder;
import jrun.protocol.JobOrder;
import jrun.protocol.JobOutline;
import jrun.protocol.Launch;
import jrun.protocol.Message;
import jrun.protocol.Messenger;
import jrun.protocol.spec.HostSpec;
import jrun.protocol.spec.JobSpec;
import jrun.rml.Names;
import jrun.rml.Tree;

/** The daemons of one job, where its ranks are, and which daemons are still at work on it. */
final class JobDaemons {
    private final Launch launch;
    private final JobOutline outline;
    private final Messenger messenger;
    private final Names members;

    /** In the order of the hosts' first ranks. */
    private final Map<Integer, HostSpec> hostByDaemon;

    private final Map<String, Integer> daemonByHost = new HashMap<>();
    private final Set<Integer> active;
    private boolean outlineTold;

    JobDaemons(Launch launch, JobSpec spec, Map<Integer, HostSpec> hostByDaemon, Messenger messenger) {
        this.launch = launch;
        this.outline = new JobOutline(launch.job(), launch.uniqueId(), spec.hosts(), spec.ranks(), spec.programSizes());
        this.messenger = messenger;
        this.members = launch.members();
        this.hostByDaemon = hostByDaemon;
        this.active = new TreeSet<>(hostByDaemon.keySet());
        hostByDaemon.forEach((daemon, host) -> daemonByHost.put(host.name(), daemon));
    }

    void start() {
        hostByDaemon.forEach((daemon, host) -> tell(daemon, new ClusterOrder.Share(job(), host)));
        tellAll(launch);
    }

    Launch launch() {
        return launch;
    }

    JobOutline outline() {
        return outline;
    }

    /** If one daemon needs it, so will the others, and a broadcast costs the launcher least. */
    void onOutlineWanted() {
        if (!outlineTold) {
            outlineTold = true;
            tellAll(new JobOrder.Outline(job(), outline));
        }
    }

    int job() {
        return launch.job();
    }

    /** It changes with each loss and adoption. */
    Tree tree() {
        return messenger.rml().tree();
    }

    Set<Integer> active() {
        return Collections.unmodifiableSet(active);
    }

    boolean isActive(int daemon) {
        return active.contains(daemon);
    }

    void markDone(int daemon) {
        active.remove(daemon);
    }

    /** Those that have ranks. */
    List<String> hosts() {
        return outline.hosts().stream().filter(daemonByHost::containsKey).toList();
    }

    String hostOf(int daemon) {
        return Objects.requireNonNull(hostByDaemon.get(daemon)).name();
    }

    int daemonOf(int rank) {
        return Objects.requireNonNull(daemonByHost.get(outline.hostOf(rank)));
    }

    /** Why a fence that has this rank fails, once it has departed. */
    String departureOf(int rank) {
        return "rank " + rank + " on " + outline.hostOf(rank) + " has left the job";
    }

    /** The job's other hosts through which the messages of these daemons pass. */
    List<String> relaysOf(Set<Integer> daemons) {
        Tree tree = tree();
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

    List<Integer> ranksOf(int daemon) {
        HostSpec host = hostByDaemon.get(daemon);
        return host == null ? List.of() : host.ranks();
    }

    void tell(int daemon, Message order) {
        if (active.contains(daemon)) {
            messenger.send(daemon, order);
        }
    }

    void tell(Names daemons, Message order) {
        messenger.broadcast(daemons, order);
    }

    /** Also those that have been given up on, in case they can still hear. */
    void tellAll(Message order) {
        tell(members, order);
    }
}
