package jrun.daemon.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import jrun.daemon.wireup.RankSockets;
import jrun.daemon.wireup.WireUp;
import jrun.os.ExitStatus;
import jrun.protocol.JobChannel;
import jrun.protocol.MpiLibrary;
import jrun.protocol.Reply;
import jrun.protocol.Request;
import jrun.protocol.spec.SharedSpec;
import org.jspecify.annotations.Nullable;

/**
 * One connection's conversation, a line at a time.
 *
 * <pre>
 * ANONYMOUS -initack-&gt; NAMED -init-&gt; INITIALIZED -finalize-&gt; NAMED
 * INITIALIZED -init on another connection-&gt; SUPERSEDED
 * </pre>
 */
final class PmiSession implements RankSockets.Session {
    private static final int USUAL_LINE_BYTES = 4096;

    /** For an argument of a spawn, or the ranks of a barrier. Only a rank that has named itself gets so much. */
    private static final int MAX_LINE_BYTES = 1 << 20;

    private static final int MAX_EXIT_STATUS = 255;
    private static final String LENGTH_LIMITS = "kvsname_max=256 keylen_max=64 vallen_max=1024";

    private final PmiFrontEnd frontEnd;
    private final JobChannel channel;
    private final WireUp wireUp;
    private final RankSockets.Connection connection;
    private ByteBuffer unread = ByteBuffer.allocate(USUAL_LINE_BYTES);
    private @Nullable SpawnBlocks spawn;
    private State state = State.ANONYMOUS;
    private int rank;

    private enum State {
        ANONYMOUS,
        NAMED,
        INITIALIZED,
        /** Its rank has initialised on a newer connection. */
        SUPERSEDED,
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
                onLine(new String(unread.array(), start, i - start, ISO_8859_1));
                start = i + 1;
            }
        }
        if (!unread.flip().position(start).compact().hasRemaining()) {
            if (state == State.ANONYMOUS || unread.capacity() == MAX_LINE_BYTES) {
                throw new ProtocolException("a line of more than " + unread.capacity() + " bytes");
            }
            unread = ByteBuffer.allocate(2 * unread.capacity()).put(unread.flip());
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

    private void onLine(String line) throws ProtocolException {
        if (state == State.ANONYMOUS) {
            onGreeting(PmiRequest.parse(line));
        } else if (state == State.SUPERSEDED) {
            state = State.FAILED;
            wireUp.failures()
                    .failUnlessPreceded(
                            ExitStatus.MPI_MISUSE,
                            "a second process of rank " + rank + " called MPI_Init, and the first has not finalized");
        } else if (state != State.FAILED && (spawn != null || line.equals(SpawnBlocks.FIRST_LINE))) {
            onLineOfSpawn(line);
        } else if (state != State.FAILED) {
            onCommand(PmiRequest.parse(line));
        }
    }

    private void onLineOfSpawn(String line) throws ProtocolException {
        if (spawn == null) {
            spawn = new SpawnBlocks(channel.directoryOf(rank));
        }
        Optional<Request.Spawn> whole = spawn.add(line);
        if (whole.isPresent()) {
            spawn = null;
            ask("MPI_Comm_spawn", whole.get(), "spawn_result");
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
        SharedSpec spec = channel.launch().spec();
        switch (request.command()) {
            case "init" -> onInit(request.number("pmi_version"), request.count("pmi_subversion"));
            case "get_maxes" -> reply("maxes rc=0 " + LENGTH_LIMITS);
            case "get_appnum" -> reply("appnum rc=0 appnum=" + spec.programOf(rank));
            case "get_my_kvsname" -> reply("my_kvsname rc=0 kvsname=" + channel.namespace());
            case "get_universe_size" ->
                reply("universe_size rc=0 size=" + (spec.universe() == 0 ? -1 : spec.universeSize()));
            case "put" -> {
                frontEnd.put(request.get("key"), request.get("value"));
                reply("put_result rc=0");
            }
            case "get" -> {
                Optional<String> value = frontEnd.get(request.get("key"));
                reply(value.isPresent() ? "get_result rc=0 value=" + value.get() : "get_result rc=-1 msg=not_found");
            }
            case "barrier_in" -> onBarrier(request);
            case "finalize" -> {
                state = State.NAMED;
                wireUp.natives().onFinalized(rank);
                reply("finalize_ack rc=0");
            }
            case "abort" -> onAbort(request.number("exitcode"));
            case "publish_name" -> {
                Request.Datum port = new Request.Datum(0, request.get("port").getBytes(ISO_8859_1));
                ask(
                        "MPI_Publish_name",
                        new Request.Publish(request.text("service"), port, false, false),
                        "publish_result");
            }
            case "unpublish_name" ->
                ask(
                        "MPI_Unpublish_name",
                        new Request.Unpublish(Optional.of(request.text("service"))),
                        "unpublish_result");
            case "lookup_name" ->
                ask("MPI_Lookup_name", new Request.Lookup(request.text("service"), Duration.ZERO, ""), "lookup_result");
            default -> {
                wireUp.requests().warn(rank, "the PMI command " + request.command(), "jrun does not know it");
                reply(request.command() + "_result rc=1 msg=unknown_command");
            }
        }
    }

    private void onBarrier(PmiRequest request) throws ProtocolException {
        if (request.fields().containsKey("group")) {
            BarrierGroup group = BarrierGroup.parse(request.get("group"), channel);
            WireUp.Waiter waiter = wireUp.failures().waiter(release -> reply("barrier_out rc=0 tag=" + group.tag()));
            wireUp.enterFence(rank, group.fence(), WireUp.NO_ATTACHMENT, waiter);
        } else {
            wireUp.enterFence(rank, wireUp.failures().waiter(release -> reply("barrier_out rc=0")));
        }
    }

    private void ask(String call, Request request, String result) {
        wireUp.requests().askFor(call, rank, request, answer -> {
            if (answer instanceof Reply.Refused refused) {
                reply(result + " rc=1 msg=" + refused.reason().name().toLowerCase(Locale.ROOT));
            } else if (answer instanceof Reply.Found found) {
                // A name may be another library's, and then hold anything.
                reply(result + " rc=0 port=" + new String(found.value().bytes(), ISO_8859_1).replace('\n', ' '));
            } else {
                reply(result + " rc=0");
            }
        });
    }

    private void onInit(int version, int subversion) {
        if (version != 1) {
            // No MPI program could go on without its launcher.
            state = State.FAILED;
            wireUp.failures()
                    .fail(
                            ExitStatus.MPI_MISUSE,
                            "rank " + rank + " asked for PMI version " + version + ", which jrun does not provide");
        } else {
            // MPICH 5 opens a connection for each session in turn, and leaves the last one as it is.
            frontEnd.replaceSession(rank, this)
                    .filter(older -> older.state == State.INITIALIZED)
                    .ifPresent(older -> older.state = State.SUPERSEDED);
            state = State.INITIALIZED;
            wireUp.natives().onInitialized(rank, MpiLibrary.MPICH);
            reply("response_to_init rc=0 pmi_version=1 pmi_subversion=" + (subversion < 2 ? 1 : 2));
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

    private void reply(String text) {
        connection.send(ByteBuffer.wrap(("cmd=" + text + "\n").getBytes(ISO_8859_1)));
    }
}
