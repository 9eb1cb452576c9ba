package mpi.internal.comm;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.api.JobException;
import mpi.internal.FailedCall;
import mpi.internal.Failure;
import mpi.internal.collective.Immediate;
import mpi.internal.connect.JobRegistry;
import mpi.internal.connect.PeerRegistry;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import org.jspecify.annotations.Nullable;

/** One rank's use of MPI, from Init to Finalize. */
public final class MpiSession {
    private static final long WORLD_ID = 1;
    private static final long SELF_ID = 2;

    /** How long a rank holds back its abort for another's ending to reach the launcher and be named as the cause. */
    private static final long ABORT_DELAY_MILLIS = 1000;

    public final PeerRegistry registry;
    public final Engine engine;
    public final Meetings meetings;
    public final BufferedSends bufferedSends;
    public final Context world;
    public final Context self;
    public final Map<String, String> environment;
    public final Thread mainThread = Thread.currentThread();

    /** The intercommunicator to the job that has spawned this one. */
    public final Optional<Context> parent;

    private volatile boolean finalized;

    /** Waits for the other ranks, and for a parent's. */
    MpiSession(PeerRegistry registry, Map<String, String> environment, boolean manyThreads) throws IOException {
        this.registry = registry;
        this.environment = environment;
        engine = new Engine(registry, environment, manyThreads);
        meetings = new Meetings(engine, registry);
        bufferedSends = new BufferedSends(engine);
        int[] everyone = new int[registry.size()];
        for (int rank = 0; rank < everyone.length; rank++) {
            everyone[rank] = registry.first() + rank;
        }
        world = new Context(WORLD_ID, everyone, registry.rank());
        world.rename("MPI_COMM_WORLD");
        self = new Context(SELF_ID, new int[] {registry.self()}, 0);
        self.rename("MPI_COMM_SELF");
        String port = environment.get("JRUN_MPI_PARENT");
        parent = port == null ? Optional.empty() : Optional.of(meetings.connect(new Immediate(engine, world), 0, port));
    }

    /** Joins this process's job or, on a thread of a {@link ThreadJob}, that one. */
    public static MpiSession open(boolean manyThreads) {
        PeerRegistry registry = null;
        try {
            Optional<MpiSession> ofThread = ThreadJob.joinIfRank(manyThreads);
            if (ofThread.isPresent()) {
                return ofThread.get();
            }
            registry = new JobRegistry(System.getenv());
            MpiSession session = new MpiSession(registry, System.getenv(), manyThreads);
            session.exitIfMainThreadDies();
            return session;
        } catch (IOException | JobException | IllegalArgumentException | FailedCall e) {
            if (registry != null) {
                // The program cannot call Finalize now, and the other ranks must not wait for this one.
                registry.close();
            }
            throw Failure.Kind.OTHER.because("MPI.Init failed: " + e.getMessage());
        }
    }

    public boolean isFinalized() {
        return finalized;
    }

    /** Returns Open MPI's number for the failure. Only a program that is to outlive deaths has a class for them. */
    public int errorClassOf(Failure failure) {
        boolean hasOwn = failure.kind() != Failure.Kind.PEER_FAILED || engine.survivesDeaths();
        return (hasOwn ? failure.kind() : Failure.Kind.OTHER).errorClass;
    }

    /** The check hears whether a buffered send has failed, while the rank can still abort. */
    public void close(Consumer<@Nullable Failure> check) {
        engine.close();
        try {
            check.accept(bufferedSends.reclaim());
        } finally {
            finalized = true;
            registry.close();
        }
    }

    /** Comes before a failure that is likely to end this rank, and that another rank's ending may lie behind. */
    public static void awaitCauseOf(Failure.Kind kind) {
        if (kind == Failure.Kind.PEER_GONE || kind == Failure.Kind.PEER_FAILED) {
            try {
                Thread.sleep(ABORT_DELAY_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Ends the job for an error that the program does not handle. */
    public void abortFor(RuntimeException error, int status, Failure.Kind kind) {
        awaitCauseOf(kind);
        StringBuilder report = new StringBuilder("rank " + registry.rank() + " on " + registry.host() + ": " + error);
        for (StackTraceElement frame : error.getStackTrace()) {
            report.append("\n\tat ").append(frame);
        }
        System.err.println(report);
        String message = String.valueOf(error.getMessage());
        int lineEnd = message.indexOf('\n');
        registry.abort(status, "MPI error: " + (lineEnd < 0 ? message : message.substring(0, lineEnd)));
    }

    /** A pool's threads would keep the JVM alive, and the other ranks waiting. */
    private void exitIfMainThreadDies() {
        Thread main = mainThread;
        if (!main.getName().equals("main")) {
            main = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals("main"))
                    .findFirst()
                    .orElse(mainThread);
        }
        Thread.UncaughtExceptionHandler usual = main.getUncaughtExceptionHandler();
        main.setUncaughtExceptionHandler((thread, exception) -> {
            try {
                Objects.requireNonNull(usual).uncaughtException(thread, exception);
                // Java 17 does not say whose field is missing.
                if (exception instanceof NoSuchFieldError
                        || (exception instanceof LinkageError
                                && String.valueOf(exception.getMessage()).matches("(?s).*\\bmpi[./].*"))) {
                    System.err.println("mpi: the program may have been compiled for another dialect of package mpi;"
                            + " choose ompi, mpj or mpijava with --dialect");
                }
            } finally {
                if (!finalized) {
                    System.exit(1);
                }
            }
        });
    }
}
