package mpi.internal.connect;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import jrun.net.Sockets;
import mpi.internal.link.FrameLink;
import mpi.internal.link.PeerSocket;
import mpi.internal.link.PlainSocket;
import mpi.internal.link.SharedLink;
import mpi.internal.link.StreamLink;
import org.jspecify.annotations.Nullable;

/** Makes the link to a rank of this host, which starts as a Unix socket. */
final class LocalPairing implements Pairing, Selectable {
    /** How long a rank that has declined a call may take over its own. */
    private static final long CALL_BACK_NANOS = 60_000_000_000L;

    private enum State {
        IDLE,
        /** There is no deadline: the reader is a rank, and the connection ends if that rank does. */
        GREETED,
        /** This rank's own call came to nothing, and it hopes to be called. */
        FAILED,
        SETTLED
    }

    private final OwnRank own;
    private final SharedDirectory directory;
    private final int peer;
    private final ByteBuffer inbox = Greeting.newInbox();

    private State state = State.IDLE;
    private @Nullable PeerSocket greeted;
    private @Nullable RandomAccessFile reserved;
    private String failure = "";
    private long remainingNanos;

    LocalPairing(OwnRank own, SharedDirectory directory, int peer) {
        this.own = own;
        this.directory = directory;
        this.peer = peer;
    }

    @Override
    public void dial() {
        if (state != State.IDLE) {
            return;
        }
        state = State.GREETED;
        try {
            reserved = directory.reserve(peer);
            PeerSocket socket = new PlainSocket(directory.call(peer));
            greeted = socket;
            socket.channel().configureBlocking(false).register(own.selector(), SelectionKey.OP_READ, this);
            socket.write(greeting(reserved == null ? 0 : directory.linkBytes()).encode());
        } catch (IOException e) {
            fail(Sockets.describe(e), NOTICE_DELAY_NANOS);
        }
    }

    @Override
    public void onCaller(PeerSocket socket, Greeting greeting) {
        if (state == State.SETTLED || (state == State.GREETED && own.process() < peer)) {
            Greeting.refuse(socket, Greeting.DECLINED);
            return;
        }
        enter(State.SETTLED);
        if (!own.listener().onIncoming(peer)) {
            Greeting.refuse(socket, Greeting.FINALIZING);
            return;
        }
        ByteBuffer shared = greeting.sharedBytes() > 0 ? directory.attach(peer, greeting.sharedBytes()) : null;
        greeting(shared == null ? 0 : shared.capacity()).answer(socket);
        handOver(socket.channel(), shared, greeting.credit());
    }

    @Override
    public boolean onTime(long elapsedNanos) {
        if (state != State.FAILED) {
            return false;
        }
        remainingNanos -= elapsedNanos;
        if (own.knowsEndOf(peer)) {
            enter(State.SETTLED);
            own.reportEndOf(peer);
        } else if (remainingNanos <= 0) {
            enter(State.SETTLED);
            own.listener().onNoLink(peer, own.cannotReach(peer, failure));
        }
        return false;
    }

    @Override
    public void onReady() {
        try {
            PeerSocket socket = greeted;
            Greeting answer = socket == null ? null : Greeting.read(socket, inbox);
            if (socket == null || answer == null) {
                return;
            }
            if (answer.process() == Greeting.FINALIZING) {
                enter(State.SETTLED);
                own.listener().onNoLink(peer, null);
            } else if (answer.process() != peer) {
                fail("it declined the connection, and made none of its own", CALL_BACK_NANOS);
            } else {
                ByteBuffer agreed = reserved != null && answer.sharedBytes() > 0
                        ? SharedDirectory.map(reserved, answer.sharedBytes())
                        : null;
                greeted = null;
                enter(State.SETTLED);
                handOver(socket.channel(), agreed, answer.credit());
            }
        } catch (IOException e) {
            fail(Sockets.describe(e), NOTICE_DELAY_NANOS);
        }
    }

    private Greeting greeting(int sharedBytes) {
        return new Greeting(own.process(), own.credit(), sharedBytes, 0);
    }

    private void handOver(SocketChannel channel, @Nullable ByteBuffer shared, int peerCredit) {
        channel.keyFor(own.selector()).cancel();
        FrameLink link =
                shared == null ? new StreamLink(channel) : SharedLink.over(shared, own.process() < peer, channel);
        own.listener().onLink(peer, link, peerCredit);
    }

    private void fail(String why, long timeoutNanos) {
        enter(State.FAILED);
        failure = why;
        remainingNanos = timeoutNanos;
    }

    /** Ends this rank's own call. */
    private void enter(State next) {
        state = next;
        if (reserved != null) {
            directory.release(peer, reserved);
            reserved = null;
        }
        if (greeted != null) {
            Sockets.closeQuietly(greeted.channel());
            greeted = null;
        }
    }
}
