package jrun.rml;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import jrun.oob.Link;
import jrun.rml.Envelope.Abandon;
import jrun.rml.Envelope.Broadcast;
import jrun.rml.Envelope.Contribution;
import jrun.rml.Envelope.Direct;
import jrun.rml.Envelope.Reshape;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One named endpoint. There is exactly one path between any two endpoints and every link is ordered, so all that one
 * endpoint sends to another, directly or by broadcast, arrives in order.
 *
 * <p>Endpoints start as a star round the root, which may {@link #reshape} it once. The tree is never repaired. All
 * calls and callbacks belong to the owner's thread, and payloads must not change once they are handed over.
 *
 * @param <T> the tags, on which all endpoints agree
 */
public final class Rml<T extends Enum<T>> {
    public static final int ANY_SOURCE = -1;
    public static final int MAX_GATHERED_BYTES = 32 << 20;

    private static final Logger LOG = LoggerFactory.getLogger("jrun.rml");
    private static final byte[] EMPTY = {};

    private final int self;
    private final List<T> tags;
    private final Executor owner;
    private final Listener listener;
    private final Neighbours neighbours = new Neighbours(new Inbound());
    private final List<Mailbox> mailboxes = new ArrayList<>();
    private final Map<T, GatherHandler> gatherHandlers;
    private final Map<Integer, Map<Integer, Gathering>> gatheringsByGroup = new HashMap<>();

    /** A part may cross the order to abandon its group, or come long after it from a member that was frozen. */
    private final BitSet abandonedGroups = new BitSet();

    private Tree tree;

    public Rml(int self, int size, Class<T> tagType, Executor owner, Listener listener) {
        this.self = self;
        this.tree = Tree.star(size);
        this.tags = List.of(tagType.getEnumConstants());
        this.gatherHandlers = new EnumMap<>(tagType);
        this.owner = owner;
        this.listener = listener;
        tags.forEach(tag -> mailboxes.add(new Mailbox()));
    }

    public Tree tree() {
        return tree;
    }

    /** Takes over a link to a present or future neighbour. Returns false, having closed it, if it is a second one. */
    public boolean attach(Link link) {
        return neighbours.add(link);
    }

    public void send(int target, T tag, byte[] payload) {
        if (!tree.contains(target)) {
            throw new IllegalArgumentException("no endpoint " + target + " among " + tree.size());
        }
        Direct envelope = new Direct(tags.indexOf(tag), self, target);
        if (target == self) {
            owner.execute(() -> deliver(envelope.tag(), self, ByteBuffer.wrap(payload)));
        } else {
            forward(envelope, envelope.encode(), payload);
        }
    }

    /** From the root only. Each link on the way carries the payload once. */
    public void broadcast(Names targets, T tag, byte[] payload) {
        requireRoot();
        Broadcast envelope = new Broadcast(tags.indexOf(tag), targets);
        if (targets.contains(self)) {
            owner.execute(() -> deliver(envelope.tag(), self, ByteBuffer.wrap(payload)));
        }
        sendDown(tag, targets, envelope.encode(), payload);
    }

    /**
     * Gives this member's part to one round of a group's gather. Each endpoint on the way waits for its subtree and
     * sends up one message, so the root hears once from each child.
     */
    public void contribute(T tag, int group, int round, Names members, byte[] part) {
        if (!gather(self, new Contribution(tags.indexOf(tag), group, round, false, members), ByteBuffer.wrap(part))) {
            throw new IllegalStateException(self + " owes nothing to round " + round + " of group " + group);
        }
    }

    /**
     * From the root only: drops a group's unfinished gathers wherever they wait, and any part that comes later. Groups
     * should be numbered from 0 up, since an endpoint keeps a bit for each.
     */
    public void abandon(int group, Names members) {
        requireRoot();
        onAbandon(new Abandon(group, members));
    }

    /** From the root only, while no message is under way and once every link of the new tree has been attached. */
    public void reshape(Tree next) {
        requireRoot();
        onReshape(new Reshape(next));
    }

    /** Takes the next message with this tag from {@code source}, or the oldest that was kept. */
    public void receiveOnce(int source, T tag, Handler handler) {
        mailboxes.get(tags.indexOf(tag)).post(source, false, handler);
    }

    /** Takes every message with this tag from {@code source}, starting with those that were kept. */
    public void receiveAlways(int source, T tag, Handler handler) {
        mailboxes.get(tags.indexOf(tag)).post(source, true, handler);
    }

    /** At the root: takes every gather with this tag. */
    public void receiveGathers(T tag, GatherHandler handler) {
        requireRoot();
        gatherHandlers.put(tag, handler);
    }

    /** Warns all neighbours that this process is about to be stopped; see {@link Link#pause}. */
    public void pause(Runnable sent) {
        neighbours.pause(sent);
    }

    public void resume() {
        neighbours.resume();
    }

    /** Closes every link after what it has queued. */
    public void close() {
        neighbours.names().forEach(neighbours::close);
    }

    private void requireRoot() {
        if (self != Tree.ROOT) {
            throw new IllegalStateException("endpoint " + self + " is not the root");
        }
    }

    private void forward(Direct envelope, byte[] head, byte[] body) {
        int hop = tree.nextHop(self, envelope.target());
        trace(tags.get(envelope.tag()), envelope.source(), envelope.target(), hop, head.length + body.length);
        neighbours.send(hop, head, body);
    }

    private void sendDown(Object what, Names targets, byte[] head, byte[] body) {
        for (int child : tree.children(self)) {
            if (tree.subtreeMeets(child, targets)) {
                trace(what, Tree.ROOT, "broadcast", child, head.length + body.length);
                neighbours.send(child, head, body);
            }
        }
    }

    private void trace(Object tag, int source, Object target, int hop, int bytes) {
        if (LOG.isDebugEnabled()) {
            LOG.debug(
                    "at {}: tag {}, source {}, target {}, next hop {}, {} bytes",
                    self,
                    tag,
                    source,
                    target,
                    hop,
                    bytes);
        }
    }

    private void deliver(int tag, int source, ByteBuffer payload) {
        if (!mailboxes.get(tag).deliver(source, payload.slice())) {
            listener.onOverflow("over " + (Mailbox.MAX_KEPT_BYTES >> 20) + " MiB of " + tags.get(tag)
                    + " messages are waiting for a receive");
        }
    }

    private boolean gather(int contributor, Contribution envelope, ByteBuffer part) {
        if (abandonedGroups.get(envelope.group())) {
            return true;
        }
        Map<Integer, Gathering> rounds = gatheringsByGroup.computeIfAbsent(envelope.group(), group -> new HashMap<>());
        Gathering gathering =
                rounds.computeIfAbsent(envelope.round(), round -> new Gathering(tree, self, envelope.members()));
        if (!gathering.add(contributor, part, envelope.overflowed())) {
            return false;
        }
        if (gathering.isComplete()) {
            rounds.remove(envelope.round());
            if (rounds.isEmpty()) {
                gatheringsByGroup.remove(envelope.group());
            }
            passUp(envelope, gathering);
        }
        return true;
    }

    private void passUp(Contribution last, Gathering gathering) {
        T tag = tags.get(last.tag());
        byte[] all = gathering.concatenated();
        if (self != Tree.ROOT) {
            Contribution envelope =
                    new Contribution(last.tag(), last.group(), last.round(), gathering.overflowed(), last.members());
            trace(tag, self, "gather", tree.parent(self), all.length);
            neighbours.send(tree.parent(self), envelope.encode(), all);
            return;
        }
        GatherHandler handler = gatherHandlers.get(tag);
        if (handler == null) {
            throw new IllegalStateException("nothing receives gathers tagged " + tag);
        } else if (gathering.overflowed()) {
            handler.onOverflow(last.group(), last.round());
        } else {
            handler.onGathered(last.group(), last.round(), all);
        }
    }

    private void onAbandon(Abandon envelope) {
        abandonedGroups.set(envelope.group());
        gatheringsByGroup.remove(envelope.group());
        sendDown("(abandon)", envelope.members(), envelope.encode(), EMPTY);
    }

    private void onReshape(Reshape envelope) {
        tree = envelope.tree();
        sendDown("(reshape)", Names.range(0, tree.size()), envelope.encode(), EMPTY);
        // The root leaves the closing to the far end, which depends on its link until the new tree has reached it.
        if (self != Tree.ROOT) {
            for (int peer : neighbours.names()) {
                if (!tree.areNeighbours(self, peer)) {
                    neighbours.close(peer);
                }
            }
        }
        for (int child : tree.children(self)) {
            if (!neighbours.has(child)) {
                listener.onLost(child, "its link closed while the tree was being built");
            }
        }
    }

    private final class Inbound implements Neighbours.Listener {
        @Override
        public void onMessage(int peer, byte[] message) throws ProtocolException {
            ByteBuffer in = ByteBuffer.wrap(message);
            Envelope envelope = Envelope.decode(in);
            if (envelope instanceof Direct direct) {
                require(isTag(direct.tag()) && tree.contains(direct.source()) && tree.contains(direct.target()));
                if (direct.target() == self) {
                    deliver(direct.tag(), direct.source(), in);
                } else {
                    forward(direct, EMPTY, message);
                }
            } else if (envelope instanceof Broadcast broadcast) {
                require(isTag(broadcast.tag()));
                sendDown(tags.get(broadcast.tag()), broadcast.targets(), EMPTY, message);
                if (broadcast.targets().contains(self)) {
                    deliver(broadcast.tag(), Tree.ROOT, in);
                }
            } else if (envelope instanceof Contribution contribution) {
                require(isTag(contribution.tag()) && contribution.group() >= 0 && gather(peer, contribution, in));
            } else if (envelope instanceof Abandon abandon) {
                require(abandon.group() >= 0);
                onAbandon(abandon);
            } else if (envelope instanceof Reshape reshape) {
                require(reshape.tree().size() == tree.size());
                onReshape(reshape);
            }
        }

        @Override
        public void onLost(int peer, String reason) {
            if (tree.areNeighbours(self, peer)) {
                listener.onLost(peer, reason);
            }
        }

        private boolean isTag(int index) {
            return index >= 0 && index < tags.size();
        }

        private void require(boolean fits) throws ProtocolException {
            if (!fits) {
                throw new ProtocolException("an envelope that does not fit this tree");
            }
        }
    }

    /** Takes messages. */
    public interface Handler {
        void onMessage(int source, ByteBuffer payload);
    }

    /** Takes the results of gathers. */
    public interface GatherHandler {
        /** {@code parts} is every member's part, back to back, in no particular order. */
        void onGathered(int group, int round, byte[] parts);

        /** The parts came to more than {@link #MAX_GATHERED_BYTES}. */
        void onOverflow(int group, int round);
    }

    /** Hears of the two things that an endpoint cannot recover from. */
    public interface Listener {
        /** A neighbour in the tree is gone, and with it everything behind it. */
        void onLost(int neighbour, String reason);

        /** A message had to be dropped, since too many are waiting for a receive. */
        void onOverflow(String problem);
    }
}
