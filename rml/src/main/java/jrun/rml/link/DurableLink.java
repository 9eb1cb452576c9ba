package jrun.rml.link;

import java.time.Duration;
import java.util.Objects;
import jrun.oob.Connection;
import jrun.oob.Connection.Ending;
import jrun.oob.LinkTiming;
import jrun.oob.Receipt;
import jrun.rml.Credit;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import jrun.rml.Link;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What both ends of a link do to outlive a connection.
 *
 * <pre>
 * WELL -the connection falls silent or ends-&gt; HEALING -heard again, or caught up on a new one-&gt; WELL
 * HEALING -the time-out has passed, or the peer is known to be gone-&gt; ENDED
 * </pre>
 *
 * A silent connection is kept until there is a better one, since it may only be slow.
 */
abstract sealed class DurableLink implements Link permits DialingLink, ListeningLink {
    static final Logger LOG = LoggerFactory.getLogger("jrun.oob");

    private static final int ACK_EVERY_BYTES = 64 << 10;

    /** A hang-up nearly always means that the process has died, but a proxy on the way gives one too. */
    private static final Duration HANG_UP_GRACE = Duration.ofSeconds(2);

    final LinkTiming timing;
    final EventLoop loop;

    private final int peer;
    private final int number;
    private final ReplayQueue queue = new ReplayQueue();
    private @Nullable Receiver receiver;
    private State state = State.WELL;
    private long received;
    private long unacknowledgedBytes;

    private @Nullable Connection connection;
    private int connectionNumber = -1;
    private boolean greeted;
    private boolean silent;
    private boolean selfPaused;
    private boolean peerPaused;

    private long healingTicks;
    private String trouble = "";
    private Timer tick = Timer.NONE;
    private Timer hangUp = Timer.NONE;

    private enum State {
        WELL,
        HEALING,
        ENDED
    }

    DurableLink(int peer, int number, LinkTiming timing, EventLoop loop) {
        this.peer = peer;
        this.number = number;
        this.timing = timing;
        this.loop = loop;
    }

    /** The peer cannot be heard, or can be again, or the link has ended. */
    abstract void onReachable(boolean reachable);

    abstract void onCaughtUp();

    /** The peer has said how far it has got, and the rest has been sent again. */
    void onGreeted() {}

    void onSilent(Connection silentOne) {}

    /** The connection has ended, and the link has not. */
    void onBroken(boolean hungUp, String reason) {}

    /** How long the peer may be out of touch. */
    long patienceTicks() {
        return timing.ticksIn(timing.timeout());
    }

    /** Whether a connection that is heard is also known to carry the link. */
    boolean isCaughtUp() {
        return true;
    }

    /** Why the link is given up, once its patience is spent. */
    String describeSilence() {
        return (trouble.isEmpty() ? "" : trouble + "; ") + "nothing was heard from it for " + timing.describe();
    }

    @Override
    public final int peer() {
        return peer;
    }

    @Override
    public final void start(Receiver taker) {
        receiver = taker;
    }

    @Override
    public final void send(byte[] head, byte[] body) {
        long length = (long) head.length + body.length;
        if (length > Connection.MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException(
                    "a message of " + length + " bytes; the limit is " + Connection.MAX_MESSAGE_BYTES);
        } else if (hasEnded()) {
            return;
        }
        if (queue.add(head, body)) {
            flush();
        } else {
            Loss loss = giveUp("the peer is not keeping up: over " + (ReplayQueue.MAX_BYTES >> 20)
                    + " MiB of messages are waiting for it");
            // Not in the middle of the receiver's own call.
            loop.execute(() -> tell(loss));
        }
    }

    @Override
    public final void pause(Runnable sent) {
        selfPaused = true;
        if (connection != null) {
            connection.pause(sent);
        } else {
            loop.execute(sent);
        }
    }

    @Override
    public final void resume() {
        selfPaused = false;
        if (connection != null) {
            connection.resume();
        }
    }

    @Override
    public final void close() {
        receiver = null;
        if (connection != null) {
            if (greeted) {
                queue.sendTo(connection);
            }
            connection.close();
        }
        end();
    }

    final int number() {
        return number;
    }

    final int connectionNumber() {
        return connectionNumber;
    }

    final boolean hasEnded() {
        return state == State.ENDED;
    }

    final boolean isConnected() {
        return connection != null;
    }

    final boolean isPeerPaused() {
        return peerPaused;
    }

    /** Greets the peer on a connection that takes the place of any other. Returns what is to hear it. */
    final Connection.Receiver use(Connection next, int nextNumber) {
        if (connection != null) {
            connection.abort();
        }
        connection = next;
        connectionNumber = nextNumber;
        // On a link's first connection there is nothing to agree on, so no round trip is spent.
        greeted = nextNumber == 0;
        silent = false;
        peerPaused = false;
        trouble = "";
        hangUp.cancel();
        sendReceipt(Receipt.Kind.GREETING);
        if (selfPaused) {
            next.pause(() -> {});
        }
        onHeard();
        return new Inbound();
    }

    final void sendReceipt(Receipt.Kind kind) {
        unacknowledgedBytes = 0;
        if (connection != null) {
            connection.send(new Receipt(kind, number, connectionNumber, received));
        }
    }

    final void onHeard() {
        if (state == State.HEALING && isCaughtUp()) {
            LOG.debug("the link to peer {} has healed", peer);
            state = State.WELL;
            tick.cancel();
        }
        onReachable(true);
        flush();
    }

    /** @param spentTicks for how long the peer has been out of touch already */
    final void startHealing(long spentTicks) {
        if (state == State.WELL) {
            state = State.HEALING;
            healingTicks = spentTicks;
            tick = loop.schedule(timing.tick(), this::onTick);
        }
        if (healingTicks >= patienceTicks()) {
            lose(describeSilence());
        } else {
            onReachable(false);
        }
    }

    /** The link is getting somewhere, or the peer's host has answered for a peer that is paused. */
    final void restartPatience() {
        healingTicks = 0;
    }

    /** Ends the link, and tells its receiver. */
    final void lose(String reason) {
        if (!hasEnded()) {
            tell(giveUp(reason));
        }
    }

    private Loss giveUp(String reason) {
        LOG.debug("link to peer {} lost: {}", peer, reason);
        Duration left = timing.timeout().minus(timing.ticks(state == State.HEALING ? healingTicks : 0));
        if (connection != null && silent) {
            connection.abort();
        } else if (connection != null) {
            connection.close();
        }
        end();
        return new Loss(reason, left.isNegative() ? Duration.ZERO : left);
    }

    private void tell(Loss loss) {
        if (receiver != null) {
            receiver.onLost(loss);
        }
    }

    private void end() {
        state = State.ENDED;
        connection = null;
        queue.clear();
        tick.cancel();
        hangUp.cancel();
        onReachable(true);
    }

    /** Nothing goes to a silent peer, so that it finds the silence too, and neither end outlasts the other by much. */
    private void flush() {
        if (connection != null && greeted && !silent) {
            queue.sendTo(connection);
        }
    }

    private void onTick() {
        healingTicks++;
        if (healingTicks >= patienceTicks() && (connection == null || silent)) {
            lose(describeSilence());
        } else {
            tick = loop.schedule(timing.tick(), this::onTick);
        }
    }

    /** Only the present connection calls it, since one that has been aborted says no more. */
    private final class Inbound implements Connection.Receiver {
        @Override
        public void onMessage(byte[] message) {
            received++;
            restartPatience();
            unacknowledgedBytes += Credit.cost(message.length);
            if (unacknowledgedBytes >= ACK_EVERY_BYTES) {
                sendReceipt(Receipt.Kind.ACK);
            }
            Objects.requireNonNull(receiver, "a link was neither started nor closed")
                    .onMessage(message);
        }

        @Override
        public void onReceipt(Receipt receipt) {
            if (receipt.received() > queue.acknowledged()) {
                restartPatience();
            }
            if (!queue.acknowledge(receipt.received())) {
                lose("the peer broke the protocol with a receipt for " + receipt.received() + " messages");
            } else if (receipt.kind() == Receipt.Kind.CAUGHT_UP) {
                onCaughtUp();
            } else if (!greeted) {
                greeted = true;
                queue.rewind();
                flush();
                onGreeted();
            }
        }

        @Override
        public void onSilence(boolean now) {
            silent = now;
            if (now) {
                LOG.debug("peer {} is silent", peer);
                onSilent(Objects.requireNonNull(connection));
                startHealing(LinkTiming.SILENT_TICKS);
            } else {
                onHeard();
            }
        }

        @Override
        public void onPause(boolean paused) {
            peerPaused = paused;
        }

        @Override
        public void onEnded(Ending ending, String reason) {
            connection = null;
            // Keepalive, which watches over a pause, has used up the time-out.
            if (ending == Ending.FINAL || (ending == Ending.TIMED_OUT && (peerPaused || selfPaused))) {
                lose(reason);
                return;
            }
            trouble = reason;
            if (ending == Ending.HUNG_UP) {
                hangUp = loop.schedule(HANG_UP_GRACE, () -> lose(reason));
            }
            onBroken(ending == Ending.HUNG_UP, reason);
            startHealing(0);
        }
    }
}
