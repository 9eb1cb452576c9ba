package mpi.internal.connect;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.List;
import jrun.net.Attempt;
import jrun.net.Attempt.Outcome;
import jrun.net.Sockets;
import mpi.internal.link.PeerSocket;
import org.jspecify.annotations.Nullable;

/**
 * Tries for a connection to one rank until it has one or is closed. It goes in rounds, each a race of the rank's
 * addresses and then a greeting.
 */
final class TcpCall implements Selectable, PeerDial.Listener {
    /** Any of these may close the call. */
    interface Listener {
        Greeting nextGreeting();

        /** The call is over, and the connection is the listener's. */
        void onAnswer(PeerSocket socket, Greeting answer);

        /** Nothing listens at an address that has led to the rank. */
        void onPortClosed();

        /** A round has failed, for a reason that is lasting if no change in the network would remove it. */
        void onUnreachable(String why, boolean lasting);

        /** Time and again the rank has proved its name, and then nothing more has arrived. */
        void onNeverAnswered();
    }

    private static final long FIRST_PAUSE_NANOS = 5_000_000;
    private static final int MAX_UNANSWERED = 3;

    private final OwnRank own;
    private final TcpResources resources;
    private final PeerAddresses addresses;
    private final int peer;
    private final Listener listener;
    private final ByteBuffer inbox = Greeting.newInbox();

    // A round is first dialing and then greeting. Between rounds both are null.
    private @Nullable PeerDial dial;
    private @Nullable PeerSocket greeted;

    private List<InetSocketAddress> targets = List.of();
    private ByteBuffer outbox = ByteBuffer.allocate(0);
    private @Nullable PortWatch watch;

    /** When the next round starts, or when the answer to the greeting is overdue. */
    private long dueNanos = System.nanoTime();

    private long pauseNanos = FIRST_PAUSE_NANOS;
    private long roundNanos;
    private int unanswered;

    TcpCall(OwnRank own, TcpResources resources, PeerAddresses addresses, int peer, Listener listener) {
        this.own = own;
        this.resources = resources;
        this.addresses = addresses;
        this.peer = peer;
        this.listener = listener;
    }

    boolean hasGreeted() {
        return greeted != null;
    }

    /** Whether the rank's kernel answers, though the rank does not. */
    boolean findsPeerStopped() {
        return watch != null && watch.isAnswered();
    }

    void onTime() {
        if (watch != null && watch.hasFailed()) {
            closeWatch();
            if (dial != null && roundNanos > resources.times.round()) {
                endRound();
            }
        }
        if (findsPeerStopped()) {
            unanswered = 0;
        }
        if (dial != null) {
            dial.onTime();
        } else if (System.nanoTime() - dueNanos >= 0) {
            if (greeted == null) {
                startRound();
            } else {
                endRound();
                if (++unanswered >= MAX_UNANSWERED) {
                    listener.onNeverAnswered();
                }
            }
        }
    }

    void close() {
        endRound();
        closeWatch();
    }

    @Override
    public void onAuthenticated(SocketChannel channel) {
        dial = null;
        closeWatch();
        try {
            addresses.onProven(channel);
            greeted = resources.socket(channel, peer, /* dialed= */ true);
            channel.register(own.selector(), SelectionKey.OP_READ, this);
        } catch (IOException e) {
            Sockets.closeQuietly(channel);
            fail(Sockets.describe(e), false);
            return;
        }
        dueNanos = System.nanoTime() + resources.times.answer();
        inbox.clear();
        outbox = listener.nextGreeting().encode();
        onReady();
    }

    @Override
    public void onReady() {
        PeerSocket socket = greeted;
        if (socket == null) {
            return;
        }
        Greeting answer;
        try {
            // With TLS, the greeting can go only once what is read here has ended the handshake.
            answer = Greeting.read(socket, inbox);
            socket.write(outbox);
        } catch (IOException e) {
            fail(Sockets.describe(e), false);
            return;
        }
        if (answer != null && answer.process() == Greeting.DECLINED) {
            endRound();
        } else if (answer != null) {
            greeted = null;
            listener.onAnswer(socket, answer);
        }
    }

    @Override
    public void onRefused(InetSocketAddress target) {
        if (addresses.isProven(target)) {
            listener.onPortClosed();
        }
    }

    @Override
    public void onFailed(List<Attempt> attempts) {
        StringBuilder text = new StringBuilder("no address led to it");
        boolean lasting = true;
        for (int i = 0; i < attempts.size(); i++) {
            Outcome outcome = attempts.get(i).outcome();
            text.append("\n  ").append(attempts.get(i).describe());
            lasting &= outcome == Outcome.WRONG_PEER || outcome == Outcome.VERSION_MISMATCH || outcome == Outcome.ERROR;
            if (outcome == Outcome.SILENT && watch == null && addresses.mayBeThePeer(targets.get(i))) {
                openWatch(targets.get(i));
            }
        }
        fail(
                text + "\nTo choose the network, use --mca btl_tcp_if_include; to choose the ports for a firewall,"
                        + " --mca btl_tcp_port_min_v4 and btl_tcp_port_range_v4",
                lasting);
    }

    private void startRound() {
        try {
            targets = addresses.inDialOrder();
        } catch (IOException e) {
            fail(Sockets.describe(e), true);
            return;
        }
        // Each round leaves a connection in the queue of a stopped rank, and a full queue would look like a dead path.
        roundNanos = findsPeerStopped() ? 2 * roundNanos : resources.times.round();
        PeerDial started =
                new PeerDial(own.selector(), resources.secret, own.process(), peer, targets, roundNanos, this);
        dial = started;
        started.onTime();
    }

    private void fail(String why, boolean lasting) {
        endRound();
        if (watch == null) {
            listener.onUnreachable(why, lasting);
        }
    }

    private void endRound() {
        if (dial != null) {
            dial.abandon();
            dial = null;
        }
        if (greeted != null) {
            Sockets.closeQuietly(greeted.channel());
            greeted = null;
        }
        dueNanos = System.nanoTime() + pauseNanos;
        pauseNanos = Math.min(2 * pauseNanos, resources.times.round() / 4);
    }

    private void openWatch(InetSocketAddress target) {
        try {
            watch = new PortWatch(own.selector(), target, resources.times.round());
        } catch (IOException unreachable) {
            // The round counts as failed, and the next one says why.
        }
    }

    private void closeWatch() {
        if (watch != null) {
            watch.close();
            watch = null;
        }
    }
}
