package mpi;

import java.io.IOException;
import java.util.Map;
import mpi.internal.connect.PeerRegistry;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import org.jspecify.annotations.Nullable;

/** One rank's use of MPI, from Init to Finalize. */
final class MpiSession {
    private static final long WORLD_ID = 1;
    private static final long SELF_ID = 2;

    /** How long a rank holds back its abort for another's ending to reach the launcher and be named as the cause. */
    private static final long ABORT_DELAY_MILLIS = 1000;

    final PeerRegistry registry;
    final Engine engine;
    final Intracomm world;
    final int threadLevel;
    final Thread mainThread = Thread.currentThread();
    final BufferedSends bufferedSends;

    private final Map<String, String> environment;
    private volatile boolean finalized;

    /** Waits for the other ranks, and binds the two predefined communicators. */
    MpiSession(PeerRegistry registry, Map<String, String> environment, int threadLevel, Intracomm world, Intracomm self)
            throws IOException {
        this.registry = registry;
        this.environment = environment;
        this.threadLevel = threadLevel;
        this.world = world;
        engine = new Engine(registry, environment, threadLevel == MPI.THREAD_MULTIPLE);
        bufferedSends = new BufferedSends(engine);
        int[] everyone = new int[registry.size()];
        for (int rank = 0; rank < everyone.length; rank++) {
            everyone[rank] = rank;
        }
        world.bind(this, new Context(WORLD_ID, everyone, registry.rank()), MPI.ERRORS_ARE_FATAL);
        world.setName("MPI_COMM_WORLD");
        self.bind(this, new Context(SELF_ID, new int[] {registry.rank()}, 0), MPI.ERRORS_ARE_FATAL);
        self.setName("MPI_COMM_SELF");
    }

    static MpiSession running(@Nullable MpiSession session) {
        if (session == null || session.finalized) {
            throw new MPIException(session == null ? "MPI.Init has not been called" : "MPI.Finalize has been called");
        }
        return session;
    }

    boolean isFinalized() {
        return finalized;
    }

    /** Returns the value of a predefined attribute, or null for another key. */
    @Nullable
    Integer attribute(int key) {
        return switch (key) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> 0;
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.APPNUM -> Integer.valueOf(environment.getOrDefault("OMPI_MCA_orte_app_num", "0"));
            case MPI.UNIVERSE_SIZE ->
                Integer.valueOf(environment.getOrDefault("OMPI_UNIVERSE_SIZE", "" + registry.size()));
            default -> null;
        };
    }

    void close() {
        engine.close();
        try {
            world.check(bufferedSends.reclaim());
        } finally {
            finalized = true;
            registry.close();
        }
    }

    /** Ends the job for an error under ERRORS_ARE_FATAL. */
    void abortFor(MPIException error, boolean causedByPeer) {
        if (causedByPeer) {
            try {
                Thread.sleep(ABORT_DELAY_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        StringBuilder report = new StringBuilder("rank " + registry.rank() + " on " + registry.host() + ": " + error);
        for (StackTraceElement frame : error.getStackTrace()) {
            report.append("\n\tat ").append(frame);
        }
        System.err.println(report);
        String message = String.valueOf(error.getMessage());
        int lineEnd = message.indexOf('\n');
        registry.abort(error.getErrorClass(), "MPI error: " + (lineEnd < 0 ? message : message.substring(0, lineEnd)));
    }
}
