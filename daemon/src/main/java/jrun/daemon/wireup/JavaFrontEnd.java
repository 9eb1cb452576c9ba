package jrun.daemon.wireup;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jrun.api.wire.FrameReader;
import jrun.api.wire.ToDaemon;
import jrun.api.wire.ToRank;
import jrun.api.wire.Wire;
import jrun.net.Secret;
import jrun.os.ExitStatus;
import jrun.os.OsText;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.protocol.Launch;
import jrun.protocol.MpiLibrary;
import jrun.protocol.ProcessId;
import org.jspecify.annotations.Nullable;

/** Serves {@code jrun.api.Job} on a Unix socket, which only the job's user can reach through its directory. */
public final class JavaFrontEnd implements FrontEnd {
    /** Its name in the job's directory. */
    public static final String SOCKET = "job";

    /**
     * Under this key, package mpi finds its secret. Each daemon works it out, so it never crosses the network.
     */
    private static final String MPI_SECRET_KEY = "jrun.mpi.pool-secret";

    /** For an application that brings the package mpi of 0.1.0, whose ranks have the same numbers in every job. */
    private static final String JOBS_SECRET_KEY = "jrun.mpi.secret";

    private final JobChannel channel;
    private final Secret clusterSecret;
    private final WireUp wireUp;
    private final Path socket;

    public JavaFrontEnd(JobChannel channel, WireUp wireUp, RankSockets sockets, String directory, Secret clusterSecret)
            throws IOException {
        this.clusterSecret = clusterSecret;
        this.channel = channel;
        this.wireUp = wireUp;
        this.socket = Path.of(directory, SOCKET);
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(socket), RankSockets.BACKLOG);
        sockets.listen(listener, (arrivals, next) -> {
            for (SocketChannel arrival : arrivals) {
                sockets.attach(arrival, Session::new);
            }
            next.run();
        });
    }

    @Override
    public void addVariables(int rank, Map<String, String> environment) {
        Launch launch = channel.launch();
        environment.put(Wire.SOCKET_VARIABLE, OsText.name(socket));
        environment.put("JRUN_MPI_FIRST", Integer.toString(launch.firstProcess()));
        if (launch.ulfm()) {
            environment.put("JRUN_MPI_ULFM", "1");
        }
        if (launch.mpiCheck()) {
            environment.put("JRUN_MPI_CHECK", "1");
        }
        launch.parent()
                .map(parent -> parent.keys().get(JavaRelations.PORT_KEY))
                .ifPresent(port -> environment.put("JRUN_MPI_PARENT", port));
    }

    private final class Session implements RankSockets.Session, WireUp.Member {
        private static final int NOT_JOINED = -1;

        private final RankSockets.Connection connection;
        private final FrameReader reader = new FrameReader();
        private int rank = NOT_JOINED;
        private @Nullable JavaRelations relations;

        Session(RankSockets.Connection connection) {
            this.connection = connection;
        }

        @Override
        public boolean onReadable(ReadableByteChannel from) throws IOException {
            boolean open = reader.fill(from) >= 0;
            for (ByteBuffer body = reader.next(); body != null; body = reader.next()) {
                onRequest(Wire.decodeToDaemon(body));
            }
            return open;
        }

        private void onRequest(ToDaemon request) throws ProtocolException {
            if (request instanceof ToDaemon.Join join && rank == NOT_JOINED) {
                onJoin(join);
            } else if (relations == null) {
                throw new ProtocolException("a request before joining");
            } else if (request instanceof ToDaemon.Send send) {
                ProcessId target = send.job() == Wire.OWN_JOB || send.job() == channel.job()
                        ? checked(send.target())
                        : new ProcessId(send.job(), send.target());
                wireUp.send(rank, target, send.packet());
            } else if (request instanceof ToDaemon.Put put) {
                wireUp.put(rank, put.key(), put.value());
            } else if (request instanceof ToDaemon.Get get
                    && (get.key().equals(MPI_SECRET_KEY) || get.key().equals(JOBS_SECRET_KEY))) {
                String secret = clusterSecret
                        .derive("mpi "
                                + (get.key().equals(JOBS_SECRET_KEY)
                                        ? channel.launch().uniqueId()
                                        : ""))
                        .toHex();
                reply(new ToRank.Answer(get.request(), secret.getBytes(StandardCharsets.US_ASCII)));
            } else if (request instanceof ToDaemon.Get get) {
                Optional<byte[]> value = wireUp.get(rank, checked(get.rank()), get.key());
                reply(new ToRank.Answer(get.request(), value.orElse(null)));
            } else if (request instanceof ToDaemon.HostOf query) {
                int other = checked(query.rank()).rank();
                channel.withOutline(job -> reply(
                        new ToRank.Answer(query.request(), job.hostOf(other).getBytes(StandardCharsets.UTF_8))));
            } else if (request instanceof ToDaemon.Fence fence) {
                enterFence(fence.request());
            } else if (request instanceof ToDaemon.Mpi mpi) {
                onMpi(mpi);
            } else if (request instanceof ToDaemon.Waiting wait) {
                wireUp.waits().onReport(rank, wait);
            } else if (request instanceof ToDaemon.Abort abort) {
                wireUp.abort(rank, abort.status(), abort.reason());
            } else if (request instanceof ToDaemon.AboutOthers about) {
                relations.onRequest(about);
            } else {
                throw new ProtocolException("a second join");
            }
        }

        private void onJoin(ToDaemon.Join join) {
            Optional<String> refusal = join.version() == Wire.VERSION
                    ? wireUp.refusalOf(join.rank())
                    : Optional.of("this program's jrun.api speaks protocol " + join.version() + " and jrun speaks "
                            + Wire.VERSION + "; put JRUN_CLASSPATH first on its class path");
            if (refusal.isPresent()) {
                reply(new ToRank.Refused(refusal.get()));
                return;
            }
            rank = join.rank();
            int[] local = channel.ranks();
            reply(new ToRank.Welcome(channel.size(), Arrays.binarySearch(local, rank), local.length));
            relations = new JavaRelations(channel, wireUp, rank, this::reply);
            wireUp.join(rank, this);
        }

        private void onMpi(ToDaemon.Mpi mpi) {
            if (mpi.finalized()) {
                wireUp.programs().onFinalized(rank);
                channel.report(new JobReport.Finalized(channel.job(), rank));
            } else {
                wireUp.programs().onInitialized(rank, MpiLibrary.JAVA);
            }
            reply(new ToRank.Answer(mpi.request(), null));
        }

        @Override
        public void onClosed(Optional<String> problem) {
            if (relations != null) {
                relations.close();
                problem.ifPresent(text -> channel.report(new JobReport.Fault(
                        channel.job(), ExitStatus.JRUN_FAILED, "the link to rank " + rank + " failed: " + text)));
                if (channel.launch().spec().finalizeOptional()
                        && wireUp.programs().isRunning(rank)) {
                    // Or the others would count it as lost, and fail their receives from any source.
                    channel.report(new JobReport.Finalized(channel.job(), rank));
                }
                wireUp.leave(rank);
            }
        }

        @Override
        public void onPacket(ProcessId source, byte[] data) {
            boolean own = source.job() == channel.job();
            if (!own) {
                Objects.requireNonNull(relations).onPacketFrom(source.job());
            }
            reply(new ToRank.Deliver(own ? Wire.OWN_JOB : source.job(), source.rank(), data));
        }

        @Override
        public void readRest() {
            connection.readRest();
        }

        @Override
        public void onFinalized(int[] ranks) {
            reply(new ToRank.Finalized(ranks));
        }

        @Override
        public void onDead(int[] ranks) {
            onDeparted(ranks);
        }

        @Override
        public void onDeparted(int[] ranks) {
            reply(new ToRank.Left(Wire.OWN_JOB, ranks));
        }

        private ProcessId checked(int other) throws ProtocolException {
            if (other < 0 || other >= channel.size()) {
                throw new ProtocolException("there is no rank " + other);
            }
            return channel.process(other);
        }

        private void reply(ToRank message) {
            connection.send(Wire.encode(message));
        }

        private void enterFence(int request) {
            wireUp.enterFence(rank, new WireUp.Waiter() {
                @Override
                public void onReleased(WireUp.Release release) {
                    reply(new ToRank.Answer(request, null));
                }

                @Override
                public void onFailed(String reason) {
                    reply(new ToRank.Failed(request, reason));
                }
            });
        }
    }
}
