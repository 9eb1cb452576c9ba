package jrun.rml;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import jrun.rml.Envelope.Abandon;
import jrun.rml.Envelope.Ack;
import jrun.rml.Envelope.Broadcast;
import jrun.rml.Envelope.Contribution;
import jrun.rml.Envelope.Direct;
import jrun.rml.Envelope.Lost;
import jrun.rml.Envelope.Orphaned;
import jrun.rml.Envelope.Resent;
import jrun.rml.Envelope.Reshape;
import jrun.rml.Envelope.Resume;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One named endpoint. All that one endpoint sends to another, directly or by broadcast, arrives once and in order, and
 * nothing arrives before what led to it.
 *
 * <p>Endpoints start as a star round the root, which alone may {@link #reshape} it. When orphans are adopted, routes
 * change and a new epoch begins: the old epoch's messages are dropped wherever they are, every endpoint sends again
 * what is unacknowledged, and each holds what it gets until the root says that all of that has arrived.
 *
 * <p>All calls and callbacks belong to the owner's thread, and payloads must not change once they are handed over.
 *
 * @param <T> the tags, on which all endpoints agree
 */
public final class Rml<T extends Enum<T>> {
    public static final int ANY_SOURCE = -1;

    /** MPICH needs some 840 bytes for each rank, and so gets to 290,000 ranks. */
    public static final int MAX_GATHERED_BYTES = 256 << 20;

    private static final Logger LOG = LoggerFactory.getLogger("jrun.rml");
    private static final byte[] EMPTY = {};
    private static final int ACKS_PER_WINDOW = 4;

    private final int self;
    private final List<T> tags;
    private final Executor owner;
    private final Listener listener;
    private final Neighbours neighbours = new Neighbours(new Inbound());
    private final List<Mailbox> mailboxes = new ArrayList<>();
    private final Map<T, GatherHandler> gatherHandlers;
    private final Gathers gathers;
    private final Sequencer sequencer = new Sequencer();
    private final SentMessages sent = new SentMessages();
    private final Map<Integer, Link.Loss> lostChildren = new HashMap<>();

    /** While an epoch is beginning, the children that have yet to say that their subtrees have sent all again. */
    private @Nullable Set<Integer> resending;

    private Tree tree;

    /** At the root: those of its children that have not started yet, and may never. */
    private final Set<Integer> absent = new HashSet<>();

    /** Whether a relay could lose a message. Until the first reshape, that is not known. */
    private boolean relayed = true;

    public Rml(int self, int size, Class<T> tagType, Executor owner, Listener listener) {
        this.self = self;
        this.tree = Tree.star(size);
        this.tags = List.of(tagType.getEnumConstants());
        this.gatherHandlers = new EnumMap<>(tagType);
        this.gathers = new Gathers(self, tree, this::passUp);
        this.owner = owner;
        this.listener = listener;
        tags.forEach(tag -> mailboxes.add(new Mailbox()));
    }

    public Tree tree() {
        return tree;
    }

    /** Takes over a link to a present or future neighbour. Returns false, having closed it, if it is a second one. */
    public boolean attach(Link link) {
        boolean added = neighbours.add(link);
        if (added && absent.remove(link.peer())) {
            neighbours.send(link.peer(), new Reshape(tree).encode(), EMPTY);
            if (resending == null) {
                neighbours.send(link.peer(), new Resume(gathers.abandoned()).encode(), EMPTY);
            }
        }
        return added;
    }

    /**
     * From the root only: these leaves under it are not missed while they have no link. One that is attached, at any
     * time after the first reshape, is brought into the present epoch. Nothing may be sent to it before that.
     */
    public void expectLater(Collection<Integer> names) {
        requireRoot();
        absent.addAll(names);
    }

    public void send(int target, T tag, byte[] payload) {
        if (!tree.contains(target)) {
            throw new IllegalArgumentException("no endpoint " + target + " among " + tree.size());
        }
        int index = tags.indexOf(tag);
        if (target == self) {
            owner.execute(() -> deliver(index, self, ByteBuffer.wrap(payload)));
            return;
        }
        long stamp = sequencer.nextStamp();
        sendAndKeep(stamp, payload, () -> List.of(target), () -> {
            Direct envelope = new Direct(tree.epoch(), index, self, target, stamp);
            forward(envelope, envelope.encode(), payload);
        });
    }

    /** From the root only. Each link on the way carries the payload once. */
    public void broadcast(Names targets, T tag, byte[] payload) {
        requireRoot();
        int index = tags.indexOf(tag);
        if (targets.contains(self)) {
            owner.execute(() -> deliver(index, self, ByteBuffer.wrap(payload)));
        }
        long stamp = sequencer.nextStamp();
        sendAndKeep(
                stamp,
                payload,
                targets::toList,
                () -> sendDown(tag, targets, new Broadcast(tree.epoch(), index, stamp, targets).encode(), payload));
    }

    /**
     * Gives this member's part to one round of a group's gather. Each endpoint on the way waits for its subtree and
     * sends up one message, so the root hears once from each child. Members that are gone are not waited for. A member
     * gives to the next round only when the last has been gathered.
     */
    public void contribute(T tag, int group, int round, Names members, byte[] part) {
        gathers.contribute(new Contribution(tree.epoch(), tags.indexOf(tag), group, round, 0, false, members), part);
    }

    /**
     * From the root only: drops a group's unfinished gathers wherever they wait, and any part that comes later. Groups
     * should be numbered from 0 up, since an endpoint keeps a bit for each.
     */
    public void abandon(int group, Names members) {
        requireRoot();
        onAbandon(new Abandon(group, members));
    }

    /**
     * From the root only, once every link of the new tree has been attached. Within an epoch, routes may change only
     * the first time, and while no message is under way.
     */
    public void reshape(Tree next) {
        requireRoot();
        onReshape(new Reshape(next));
    }

    /** From the root only, before its last messages: nothing is held any longer for the sake of their order. */
    public void stopRepairing() {
        requireRoot();
        if (resending != null) {
            onResume(new Resume(gathers.abandoned()));
        }
    }

    /** For an endpoint that has lost its parent. {@code toRoot} is used unless it still has its first link there. */
    public void askForAdoption(Supplier<Link> toRoot) {
        if (!neighbours.has(Tree.ROOT)) {
            attach(toRoot.get());
        }
        neighbours.send(Tree.ROOT, new Orphaned().encode(), EMPTY);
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

    private void sendAndKeep(long stamp, byte[] payload, Supplier<List<Integer>> targets, Runnable sending) {
        sending.run();
        if (relayed) {
            List<Integer> owing = new ArrayList<>(targets.get());
            owing.removeIf(target -> target == self || tree.gone().contains(target));
            if (!sent.add(stamp, payload.length, owing, sending)) {
                owner.execute(() -> listener.onOverflow(
                        "over " + (SentMessages.MAX_BYTES >> 20) + " MiB of messages have not been acknowledged"));
            }
        }
    }

    private void forward(Direct envelope, byte[] head, byte[] body) {
        int hop = tree.nextHop(self, envelope.target());
        trace(tags.get(envelope.tag()), envelope.source(), envelope.target(), hop, head.length + body.length);
        neighbours.send(hop, head, body);
    }

    private void sendDown(Object what, Names targets, byte[] head, byte[] body) {
        for (int child : tree.children(self)) {
            // One that is gone may still be listening. It is to learn of that from the end of its link, and act on it.
            if (!tree.gone().contains(child) && !absent.contains(child) && tree.subtreeMeets(child, targets)) {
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

    private void receive(int tag, int source, long stamp, ByteBuffer payload) {
        int bytes = payload.remaining();
        sequencer.onArrived(source, stamp, () -> deliver(tag, source, payload));
        if (relayed && sequencer.isAckDue(source, bytes, Credit.windowFor(tree.size()) / ACKS_PER_WINDOW)) {
            onAck(new Ack(self, source, sequencer.lastStampOf(source)));
        }
    }

    private void onAck(Ack ack) {
        if (ack.target() == self) {
            sent.onAcknowledged(ack.source(), ack.stamp());
        } else {
            neighbours.send(tree.nextHop(self, ack.target()), ack.encode(), EMPTY);
        }
    }

    private void passUp(Gathering gathering) {
        Contribution first = gathering.envelope();
        T tag = tags.get(first.tag());
        byte[] all = gathering.concatenated();
        if (self != Tree.ROOT) {
            Contribution envelope = new Contribution(
                    tree.epoch(),
                    first.tag(),
                    first.group(),
                    first.round(),
                    sequencer.nextStamp(),
                    gathering.overflowed(),
                    first.members());
            trace(tag, self, "gather", tree.parent(self), all.length);
            neighbours.send(tree.parent(self), envelope.encode(), all);
            return;
        }
        GatherHandler handler = gatherHandlers.get(tag);
        if (handler == null) {
            throw new IllegalStateException("nothing receives gathers tagged " + tag);
        } else if (gathering.overflowed()) {
            handler.onOverflow(first.group(), first.round());
        } else {
            handler.onGathered(first.group(), first.round(), all);
        }
    }

    private void onAbandon(Abandon envelope) {
        gathers.abandon(envelope.group());
        sendDown("(abandon)", envelope.members(), envelope.encode(), EMPTY);
    }

    private void onReshape(Reshape envelope) {
        boolean newEpoch = envelope.tree().epoch() != tree.epoch();
        tree = envelope.tree();
        sendDown("(reshape)", Names.range(0, tree.size()), envelope.encode(), EMPTY);
        for (int peer : neighbours.names()) {
            // The root leaves the closing to the far end, which depends on its link until the new tree has reached it.
            if (self == Tree.ROOT ? tree.gone().contains(peer) : !tree.areNeighbours(self, peer)) {
                neighbours.close(peer);
            }
        }
        tree.gone().toList().forEach(gone -> sent.onAcknowledged(gone, Long.MAX_VALUE));
        if (newEpoch) {
            sequencer.hold();
            sent.sendAgain();
            resending = tree.livingBranches(self);
            resending.removeAll(absent);
        } else if (resending != null) {
            resending.retainAll(tree.livingBranches(self));
        }
        relayed = tree.hasRelays();
        if (!relayed) {
            sent.clear();
        }
        gathers.onReshape(tree);
        reportIfResent();
        // An earlier report may have been lost with a relay, or have come before there was a tree.
        tree.children(self).forEach(this::reportIfLost);
    }

    private void reportIfResent() {
        if (resending != null && resending.isEmpty()) {
            resending = null;
            if (self == Tree.ROOT) {
                // Not in the middle of the caller's reshape, which a second one may follow.
                int epoch = tree.epoch();
                owner.execute(() -> {
                    if (tree.epoch() == epoch) {
                        onResume(new Resume(gathers.abandoned()));
                    }
                });
            } else {
                neighbours.send(tree.parent(self), new Resent(tree.epoch()).encode(), EMPTY);
            }
        }
    }

    private void onResume(Resume envelope) {
        resending = null;
        sendDown("(resume)", Names.range(0, tree.size()), envelope.encode(), EMPTY);
        gathers.resume(envelope.abandoned());
        sequencer.release();
    }

    private void reportIfLost(int child) {
        if (tree.areNeighbours(self, child) && !neighbours.has(child) && !absent.contains(child)) {
            Link.Loss loss = lostChildren.getOrDefault(child, new Link.Loss("it has no link", Duration.ZERO));
            onLost(new Lost(child, self, loss));
        }
    }

    private void onLost(Lost report) {
        if (self != Tree.ROOT) {
            neighbours.send(tree.parent(self), report.encode(), EMPTY);
        } else {
            // Not in the middle of a reshape, since the listener answers with another.
            owner.execute(() -> {
                if (tree.areNeighbours(report.parent(), report.name())) {
                    listener.onLost(report.name(), report.loss());
                }
            });
        }
    }

    private final class Inbound implements Neighbours.Listener {
        @Override
        public void onMessage(int peer, byte[] message) throws ProtocolException {
            ByteBuffer in = ByteBuffer.wrap(message);
            Envelope envelope = Envelope.decode(in);
            if (envelope instanceof Direct direct) {
                require(isTag(direct.tag()) && tree.contains(direct.source()) && tree.contains(direct.target()));
                if (direct.epoch() == tree.epoch() && direct.target() == self) {
                    receive(direct.tag(), direct.source(), direct.stamp(), in);
                } else if (direct.epoch() == tree.epoch()) {
                    forward(direct, EMPTY, message);
                }
            } else if (envelope instanceof Broadcast broadcast) {
                require(isTag(broadcast.tag()) && broadcast.epoch() == tree.epoch());
                sendDown(tags.get(broadcast.tag()), broadcast.targets(), EMPTY, message);
                if (broadcast.targets().contains(self)) {
                    receive(broadcast.tag(), Tree.ROOT, broadcast.stamp(), in);
                }
            } else if (envelope instanceof Contribution contribution) {
                require(isTag(contribution.tag()) && contribution.group() >= 0);
                sequencer.observe(contribution.stamp());
                if (contribution.epoch() == tree.epoch() && tree.areNeighbours(self, peer)) {
                    gathers.add(peer, contribution, in);
                }
            } else if (envelope instanceof Abandon abandon) {
                require(abandon.group() >= 0);
                onAbandon(abandon);
            } else if (envelope instanceof Reshape reshape) {
                require(reshape.tree().size() == tree.size());
                onReshape(reshape);
            } else if (envelope instanceof Ack ack) {
                require(tree.contains(ack.target()));
                onAck(ack);
            } else if (envelope instanceof Lost lost) {
                Rml.this.onLost(lost);
            } else if (envelope instanceof Orphaned) {
                require(self == Tree.ROOT);
                listener.onOrphaned(peer);
            } else if (envelope instanceof Resent resent) {
                if (resent.epoch() == tree.epoch() && resending != null) {
                    resending.remove(peer);
                    reportIfResent();
                }
            } else if (envelope instanceof Resume resume) {
                onResume(resume);
            }
        }

        /** A parent's name is always the lower one. */
        @Override
        public void onLost(int peer, Link.Loss loss) {
            if (peer < self) {
                listener.onLost(peer, loss);
            } else {
                lostChildren.put(peer, loss);
                reportIfLost(peer);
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

    /** Hears of what an endpoint cannot put right by itself. */
    public interface Listener {
        /** At the root: any endpoint's parent has lost its link to it. Elsewhere: a link towards the root is lost. */
        void onLost(int name, Link.Loss loss);

        /** At the root: an endpoint has lost its parent, and is linked to the root. */
        default void onOrphaned(int name) {}

        /** Too many messages are waiting for a receive or an acknowledgement. */
        void onOverflow(String problem);
    }
}
