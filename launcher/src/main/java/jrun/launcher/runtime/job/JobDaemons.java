package jrun.launcher.runtime.job;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jrun.protocol.Launch;
import jrun.protocol.Message;
import jrun.protocol.Messenger;
import jrun.rml.Names;
import jrun.rml.Tree;

/** The daemons of one job, and which of them are still at work on it. */
final class JobDaemons {
    private final Launch launch;
    private final Messenger messenger;
    private final Names members;
    private final Map<Integer, Integer> hostByDaemon = new HashMap<>();
    private final Set<Integer> active;

    JobDaemons(Launch launch, Messenger messenger) {
        this.launch = launch;
        this.messenger = messenger;
        this.members = launch.members();
        this.active = new TreeSet<>(members.toList());
        for (int host = 0; host < launch.daemons().size(); host++) {
            hostByDaemon.put(launch.daemons().get(host), host);
        }
    }

    Launch launch() {
        return launch;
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
        return launch.daemons().stream()
                .filter(daemon -> daemon != Launch.UNUSED)
                .map(this::hostOf)
                .toList();
    }

    String hostOf(int daemon) {
        return launch.spec().hosts().get(hostByDaemon.getOrDefault(daemon, -1));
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
        Integer host = hostByDaemon.get(daemon);
        return host == null
                ? List.of()
                : Arrays.stream(launch.spec().ranks().ranksOn(host)).boxed().toList();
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
