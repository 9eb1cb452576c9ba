package jrun.daemon.pmix;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.daemon.pmix.helper.Setup;
import jrun.daemon.wireup.RankSockets;
import jrun.daemon.wireup.RankSockets.Connection;
import jrun.daemon.wireup.WireUp;
import jrun.os.ExitStatus;
import jrun.protocol.JobChannel;
import org.jspecify.annotations.Nullable;

/**
 * Carries one rank's connection to libpmix, which sees nothing of a connection that has not named the job.
 *
 * <pre>
 * ANONYMOUS -names a rank-&gt; AWAITING_SERVER -connected-&gt; AWAITING_ANSWER -accepted-&gt; OPEN -&gt; CLOSED
 * </pre>
 */
final class PmixRelay implements RankSockets.Session {
    private static final int READ_BYTES = 32 << 10;

    private final PmixFrontEnd frontEnd;
    private final JobChannel channel;
    private final Connection client;
    private final WireUp wireUp;
    private final ByteArrayOutputStream greeting = new ByteArrayOutputStream();
    private @Nullable Connection server;
    private State state = State.ANONYMOUS;
    private int rank;

    private enum State {
        ANONYMOUS,
        AWAITING_SERVER,
        AWAITING_ANSWER,
        OPEN,
        CLOSED
    }

    PmixRelay(PmixFrontEnd frontEnd, JobChannel channel, Connection client, WireUp wireUp) {
        this.channel = channel;
        this.frontEnd = frontEnd;
        this.client = client;
        this.wireUp = wireUp;
    }

    /** Once it has named one. */
    int rank() {
        return rank;
    }

    void close() {
        client.close();
    }

    void onServerReady(Helper helper) throws IOException {
        if (state == State.AWAITING_SERVER) {
            state = State.AWAITING_ANSWER;
            server = helper.connect(new Answers());
            server.send(ByteBuffer.wrap(greeting.toByteArray()));
        }
    }

    @Override
    public boolean onReadable(ReadableByteChannel from) throws IOException {
        return pump(from, this::onRequest);
    }

    @Override
    public void onClosed(Optional<String> problem) {
        if (state == State.OPEN) {
            frontEnd.server().onClosed(this);
        }
        state = State.CLOSED;
        if (server != null) {
            server.close();
        }
    }

    private void onRequest(byte[] bytes) throws ProtocolException {
        if (server != null) {
            if (state == State.OPEN && Traffic.startsFence(bytes)) {
                wireUp.natives().setWaiting(rank, true);
            }
            server.send(ByteBuffer.wrap(bytes));
            return;
        }
        greeting.writeBytes(bytes);
        if (greeting.size() > Traffic.MAX_GREETING_BYTES) {
            throw new ProtocolException("no greeting");
        }
        OptionalInt named = Traffic.rankIn(greeting.toByteArray(), channel.namespace());
        if (state == State.ANONYMOUS && named.isPresent() && channel.isLocal(named.getAsInt())) {
            rank = named.getAsInt();
            state = State.AWAITING_SERVER;
            frontEnd.recognize(client);
            frontEnd.server().onGreeting(this);
        }
    }

    private void onAnswer(byte[] bytes) {
        if (state == State.AWAITING_ANSWER && !Traffic.isRefusal(bytes)) {
            state = State.OPEN;
            frontEnd.server().onAccepted(this);
        }
        if (state == State.OPEN) {
            wireUp.natives().setWaiting(rank, false);
            client.send(ByteBuffer.wrap(bytes));
        } else {
            onRefused();
        }
    }

    /** The rank is not told, because Open MPI would carry on as a job of its own. */
    private void onRefused() {
        state = State.CLOSED;
        wireUp.failures()
                .failUnlessPreceded(
                        ExitStatus.JRUN_FAILED, "libpmix would not serve rank " + rank + "; " + Setup.LIBRARY_ADVICE);
    }

    private static boolean pump(ReadableByteChannel from, Sink sink) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(READ_BYTES);
        int count = from.read(bytes);
        if (count > 0) {
            sink.take(Arrays.copyOf(bytes.array(), count));
        }
        return count >= 0;
    }

    private interface Sink {
        void take(byte[] bytes) throws ProtocolException;
    }

    private final class Answers implements RankSockets.Session {
        @Override
        public boolean onReadable(ReadableByteChannel from) throws IOException {
            return pump(from, PmixRelay.this::onAnswer);
        }

        /** The rank's side stays open: if libpmix has crashed, that is to be the job's failure, and no rank's. */
        @Override
        public void onClosed(Optional<String> problem) {
            if (state == State.AWAITING_ANSWER) {
                onRefused();
            }
        }
    }
}
