package jrun.daemon.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Optional;
import jrun.daemon.wireup.MpiFailures;
import jrun.daemon.wireup.RankSockets;
import jrun.daemon.wireup.WireUp;
import jrun.os.ExitStatus;
import jrun.protocol.JobChannel;
import jrun.protocol.MpiLibrary;
import jrun.protocol.spec.JobSpec;

/**
 * One connection's conversation, a line at a time.
 *
 * <pre>
 * ANONYMOUS -initack-&gt; NAMED -init-&gt; INITIALIZED -finalize-&gt; NAMED
 * </pre>
 */
final class PmiSession implements RankSockets.Session {
    private static final int MAX_LINE_BYTES = 4096;
    private static final int MAX_EXIT_STATUS = 255;
    private static final String LENGTH_LIMITS = "kvsname_max=256 keylen_max=64 vallen_max=1024";

    private final PmiFrontEnd frontEnd;
    private final JobChannel channel;
    private final WireUp wireUp;
    private final RankSockets.Connection connection;
    private final ByteBuffer unread = ByteBuffer.allocate(MAX_LINE_BYTES);
    private State state = State.ANONYMOUS;
    private int rank;

    private enum State {
        ANONYMOUS,
        NAMED,
        INITIALIZED,
        /** It has asked for something that ends the job, and waits in vain for an answer. */
        FAILED
    }

    PmiSession(PmiFrontEnd frontEnd, JobChannel channel, WireUp wireUp, RankSockets.Connection connection) {
        this.frontEnd = frontEnd;
        this.channel = channel;
        this.wireUp = wireUp;
        this.connection = connection;
    }

    @Override
    public boolean onReadable(ReadableByteChannel from) throws IOException {
        boolean open = from.read(unread) >= 0;
        int start = 0;
        for (int i = 0; i < unread.position(); i++) {
            if (unread.get(i) == '\n') {
                onRequest(PmiRequest.parse(new String(unread.array(), start, i - start, ISO_8859_1)));
                start = i + 1;
            }
        }
        if (!unread.flip().position(start).compact().hasRemaining()) {
            throw new ProtocolException("a line of more than " + MAX_LINE_BYTES + " bytes");
        }
        return open;
    }

    @Override
    public void onClosed(Optional<String> problem) {
        if (state != State.ANONYMOUS && problem.isPresent()) {
            wireUp.failures()
                    .fail(ExitStatus.JRUN_FAILED, "rank " + rank + " broke the PMI protocol: " + problem.get());
        } else if (state == State.INITIALIZED) {
            wireUp.natives().onDisconnected(rank);
        }
    }

    private void onRequest(PmiRequest request) throws ProtocolException {
        if (state == State.ANONYMOUS) {
            onGreeting(request);
        } else if (state != State.FAILED) {
            onCommand(request);
        }
    }

    private void onGreeting(PmiRequest request) throws ProtocolException {
        Integer named = request.command().equals("initack") ? frontEnd.rankOf(request.get("pmiid")) : null;
        if (named == null) {
            throw new ProtocolException("no rank of this job");
        }
        rank = named;
        state = State.NAMED;
        frontEnd.recognize(connection);
        reply("initack\ncmd=set size=" + channel.size() + "\ncmd=set rank=" + rank + "\ncmd=set debug=0");
    }

    private void onCommand(PmiRequest request) throws ProtocolException {
        JobSpec spec = channel.launch().spec();
        switch (request.command()) {
            case "init" -> onInit(request.number("pmi_version"));
            case "get_maxes" -> reply("maxes rc=0 " + LENGTH_LIMITS);
            case "get_appnum" -> reply("appnum rc=0 appnum=" + spec.programOf(rank));
            case "get_my_kvsname" -> reply("my_kvsname rc=0 kvsname=" + channel.namespace());
            case "get_universe_size" ->
                reply("universe_size rc=0 size=" + Math.max(spec.slots().total(), channel.size()));
            case "put" -> {
                frontEnd.put(request.get("key"), request.get("value"));
                reply("put_result rc=0");
            }
            case "get" -> {
                Optional<String> value = frontEnd.get(request.get("key"));
                reply(value.isPresent() ? "get_result rc=0 value=" + value.get() : "get_result rc=-1 msg=not_found");
            }
            case "barrier_in" -> wireUp.enterFence(rank, wireUp.failures().waiter(() -> reply("barrier_out rc=0")));
            case "finalize" -> {
                state = State.NAMED;
                wireUp.natives().onFinalized(rank);
                reply("finalize_ack rc=0");
            }
            case "abort" -> onAbort(request.number("exitcode"));
            case "spawn" -> refuse(MpiFailures.SPAWNING);
            case "publish_name", "unpublish_name", "lookup_name" -> refuse(MpiFailures.NAME_PUBLISHING);
            default -> refuse("the PMI command " + request.command());
        }
    }

    private void onInit(int version) {
        if (version != 1) {
            refuse("PMI version " + version);
        } else if (state == State.NAMED && wireUp.natives().isInitialized(rank)) {
            state = State.FAILED;
            wireUp.failures()
                    .failUnlessPreceded(
                            ExitStatus.MPI_MISUSE,
                            "a second process of rank " + rank + " called MPI_Init, and the first has not finalized");
        } else {
            state = State.INITIALIZED;
            wireUp.natives().onInitialized(rank, MpiLibrary.MPICH);
            reply("response_to_init rc=0 pmi_version=1 pmi_subversion=1");
        }
    }

    /** Its message is left out, since it only repeats what MPICH has written to stderr. */
    private void onAbort(int status) {
        state = State.FAILED;
        if (status > MAX_EXIT_STATUS) {
            // One of MPICH's own error codes.
            wireUp.failures().abortUnlessPreceded(rank, status);
        } else {
            wireUp.abort(rank, status, "");
        }
    }

    private void refuse(String what) {
        state = State.FAILED;
        wireUp.failures().refuse(rank, what);
    }

    private void reply(String text) {
        connection.send(ByteBuffer.wrap(("cmd=" + text + "\n").getBytes(ISO_8859_1)));
    }
}
