package jrun.launcher.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import jrun.net.Attempt;
import jrun.protocol.ClusterOrder;
import jrun.protocol.DaemonHello;
import jrun.protocol.Messenger;
import jrun.rml.Names;
import jrun.rml.Tree;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the star of call-backs into the planned tree. A daemon that cannot reach its parent stays with the launcher.
 */
final class TreeBuilder {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    private final Tree planned;
    private final Messenger messenger;
    private final IntFunction<DaemonStatus> daemons;
    private final Runnable built;
    private final Set<Integer> awaited = new TreeSet<>();
    private final List<Integer> underRoot;

    TreeBuilder(Tree planned, Messenger messenger, IntFunction<DaemonStatus> daemons, Runnable built) {
        this.planned = planned;
        this.messenger = messenger;
        this.daemons = daemons;
        this.built = built;
        this.underRoot = new ArrayList<>(planned.underRoot().toList());
    }

    void start() {
        for (int name = 1; name < planned.size(); name++) {
            if (planned.parent(name) != Tree.ROOT) {
                Optional<String> contact =
                        daemons.apply(planned.parent(name)).hello().flatMap(DaemonHello::contact);
                if (contact.isPresent()) {
                    awaited.add(name);
                    messenger.send(name, new ClusterOrder.JoinParent(contact.get()));
                } else {
                    keep(name, "it has no address or port to listen on");
                }
            }
        }
        finishIfAllPlaced();
    }

    List<Integer> awaited() {
        return List.copyOf(awaited);
    }

    void onAdopted(int child) {
        if (awaited.remove(child)) {
            finishIfAllPlaced();
        }
    }

    /** Its dial may have timed out just as its parent accepted it. */
    void onStranded(int daemon, List<Attempt> attempts) {
        awaited.remove(daemon);
        keep(daemon, attempts.size() + " addresses failed");
        finishIfAllPlaced();
    }

    private void keep(int name, String why) {
        LOG.debug("daemon {} stays with the launcher, not its parent {}: {}", name, planned.parent(name), why);
        underRoot.add(name);
    }

    private void finishIfAllPlaced() {
        if (awaited.isEmpty()) {
            messenger.rml().reshape(new Tree(planned.size(), planned.radix(), Names.of(underRoot)));
            built.run();
        }
    }
}
