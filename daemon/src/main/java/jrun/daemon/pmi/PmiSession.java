package jrun.daemon.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Optional;
import jrun.daemon.ExitStatus;
import jrun.daemon.message.MpiLibrary;
import jrun.daemon.spec.JobSpec;
import jrun.daemon.wireup.MpiFailures;
import jrun.daemon.wireup.NativeRanks;
import jrun.daemon.wireup.RankSockets;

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

    private final PmiFrontEnd frontEnd;
    private final PmiJob job;
    private final JobSpec spec;
    private final NativeRanks natives;
    private final MpiFailures failures;
    private final RankSockets.Connection connection;
    private final ByteBuffer unread = ByteBuffer.allocate(MAX_LINE_BYTES);
    private State state = State.ANONYMOUS;
    private int rank;

    private enum State {
        ANONYMOUS,
        NAMED,
        INITIALIZED,
        /** It has asked for something that ends the job, and waits in vain for an answer. */
        DOOMED
    }

    PmiSession(PmiFrontEnd frontEnd, PmiJob job, RankSockets.Connection connection) {
        this.frontEnd = frontEnd;
        this.job = job;
        this.spec = job.channel().launch().spec();
        this.natives = job.wireUp().natives();
        this.failures = job.wireUp().failures();
        this.connection = connection;
    }

    @Override
    public boolean onReadable(ReadableByteChannel from) throws IOException {
        boolean open = from.read(unread) >= 0;
        int start = 0;
        for (int i = 0; i < unread.position(); i++) {
            if (unread.get(i) == '\n') {
                onRequest(Request.parse(new String(unread.array(), start, i - start, ISO_8859_1)));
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
            failures.fail(ExitStatus.JRUN_FAILED, "rank " + rank + " broke the PMI protocol: " + problem.get());
        } else if (state == State.INITIALIZED) {
            natives.onDisconnected(rank);
        }
    }

    private void onRequest(Request request) throws ProtocolException {
        if (state == State.ANONYMOUS) {
            onGreeting(request);
        } else if (state != State.DOOMED) {
            onCommand(request);
        }
    }

    private void onGreeting(Request request) throws ProtocolException {
        Integer named = request.command().equals("initack") ? frontEnd.rankOf(request.get("pmiid")) : null;
        if (named == null) {
            throw new ProtocolException("no rank of this job");
        }
        rank = named;
        state = State.NAMED;
        frontEnd.recognize(connection);
        reply("initack\ncmd=set size=" + spec.ranks().size() + "\ncmd=set rank=" + rank + "\ncmd=set debug=0");
    }

    private void onCommand(Request request) throws ProtocolException {
        switch (request.command()) {
            case "init" -> onInit(request.number("pmi_version"));
            case "get_maxes" ->
                reply("maxes rc=0 kvsname_max=" + PmiJob.MAX_NAME_LENGTH + " keylen_max=" + PmiJob.MAX_KEY_LENGTH
                        + " vallen_max=" + PmiJob.MAX_VALUE_LENGTH);
            case "get_appnum" -> reply("appnum rc=0 appnum=" + spec.programOf(rank));
            case "get_my_kvsname" -> reply("my_kvsname rc=0 kvsname=" + job.name());
            case "get_universe_size" ->
                reply("universe_size rc=0 size="
                        + Math.max(spec.slots().total(), spec.ranks().size()));
            case "put" -> {
                job.put(request.get("key"), request.get("value"));
                reply("put_result rc=0");
            }
            case "get" -> {
                Optional<String> value = job.get(request.get("key"));
                reply(value.isPresent() ? "get_result rc=0 value=" + value.get() : "get_result rc=-1 msg=not_found");
            }
            case "barrier_in" -> job.wireUp().enterFence(rank, failures.waiter(() -> reply("barrier_out rc=0")));
            case "finalize" -> {
                state = State.NAMED;
                natives.onFinalized(rank);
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
        } else if (state == State.NAMED && natives.isInitialized(rank)) {
            state = State.DOOMED;
            failures.failForWantOfACause(
                    MpiFailures.STATUS,
                    "a second process of rank " + rank + " called MPI_Init, and the first has not finalized");
        } else {
            state = State.INITIALIZED;
            natives.onInitialized(rank, MpiLibrary.MPICH);
            reply("response_to_init rc=0 pmi_version=1 pmi_subversion=1");
        }
    }

    /** Its message is left out, since it only repeats what MPICH has written to stderr. */
    private void onAbort(int status) {
        state = State.DOOMED;
        if (status > MAX_EXIT_STATUS) {
            // One of MPICH's own error codes.
            failures.abortUnlessPreceded(rank, status);
        } else {
            job.wireUp().abort(rank, status, "");
        }
    }

    private void refuse(String what) {
        state = State.DOOMED;
        failures.refuse(rank, what);
    }

    private void reply(String text) {
        connection.send(ByteBuffer.wrap(("cmd=" + text + "\n").getBytes(ISO_8859_1)));
    }
}
