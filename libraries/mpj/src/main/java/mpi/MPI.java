package mpi;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Supplier;
import mpi.internal.FailedCall;
import mpi.internal.Failure;
import mpi.internal.collective.Broadcast;
import mpi.internal.collective.Collectives;
import mpi.internal.comm.BufferedSends;
import mpi.internal.comm.MpiSession;
import mpi.internal.data.Operand;
import mpi.internal.data.Operator;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import org.jspecify.annotations.Nullable;

/** Starts and ends MPI, and holds its constants, whose values are those of MPJ Express. */
@SuppressWarnings({"checkstyle:ConstantName", "checkstyle:HideUtilityClassConstructor", "NonFinalStaticField"})
public class MPI {
    // Not final, since class files for MPJ Express and mpiJava read them as fields
    public static int ANY_SOURCE = -2;
    public static int ANY_TAG = -2;
    public static int PROC_NULL = -3;
    public static int UNDEFINED = -1;
    public static int GRAPH = 1;
    public static int CART = 2;
    public static int THREAD_SINGLE = 1;
    public static int THREAD_FUNNELED = 2;
    public static int THREAD_SERIALIZED = 3;
    public static int THREAD_MULTIPLE = 4;
    public static int TAG_UB = 0;
    public static int HOST = 1;
    public static int IO = 2;
    public static int BSEND_OVERHEAD = BufferedSends.OVERHEAD_BYTES;
    public static int SEND_OVERHEAD = 0;
    public static int RECV_OVERHEAD = 0;

    // Results of comparing groups or communicators
    public static final int IDENT = 0;
    public static final int SIMILAR = 1;
    public static final int UNEQUAL = 2;
    public static final int CONGRUENT = 3;

    /** The processors that this JVM may use. */
    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    // Datatypes. Those that end in 2 are pairs of a value and its location, side by side in one array.
    public static final Datatype BYTE = Datatype.of(Operand.BYTE);
    public static final Datatype CHAR = Datatype.of(Operand.CHAR);
    public static final Datatype SHORT = Datatype.of(Operand.SHORT);
    public static final Datatype BOOLEAN = Datatype.of(Operand.BOOLEAN);
    public static final Datatype INT = Datatype.of(Operand.INT);
    public static final Datatype LONG = Datatype.of(Operand.LONG);
    public static final Datatype FLOAT = Datatype.of(Operand.FLOAT);
    public static final Datatype DOUBLE = Datatype.of(Operand.DOUBLE);
    public static final Datatype SHORT2 = SHORT.pairs();
    public static final Datatype INT2 = INT.pairs();
    public static final Datatype LONG2 = LONG.pairs();
    public static final Datatype FLOAT2 = FLOAT.pairs();
    public static final Datatype DOUBLE2 = DOUBLE.pairs();
    public static final Datatype PACKED = Datatype.of(Operand.BYTE);
    public static final Datatype OBJECT = Datatype.objects();
    public static final Datatype NULL = Datatype.marker();
    public static final Datatype LB = Datatype.marker();
    public static final Datatype UB = Datatype.marker();

    // Operations: L is logical, and B bitwise
    public static final Op MAX = new Op(Operator.MAX);
    public static final Op MIN = new Op(Operator.MIN);
    public static final Op SUM = new Op(Operator.SUM);
    public static final Op PROD = new Op(Operator.PROD);
    public static final Op LAND = new Op(Operator.LAND);
    public static final Op BAND = new Op(Operator.BAND);
    public static final Op LOR = new Op(Operator.LOR);
    public static final Op BOR = new Op(Operator.BOR);
    public static final Op LXOR = new Op(Operator.LXOR);
    public static final Op BXOR = new Op(Operator.BXOR);
    public static final Op MAXLOC = new Op(Operator.MAXLOC);
    public static final Op MINLOC = new Op(Operator.MINLOC);

    // Handlers
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler();
    public static final Errhandler ERRORS_RETURN = new Errhandler();

    // Communicators, and the empty and null objects
    public static final Intracomm COMM_WORLD = new Intracomm(null);
    public static final Comm COMM_SELF = new Intracomm(null);
    public static final @Nullable Comm COMM_NULL = null;
    public static final Group GROUP_EMPTY = new Group(new int[0]);
    public static final @Nullable Group GROUP_NULL = null;
    public static final Request REQUEST_NULL = new Request(null);
    public static final Status EMPTY_STATUS = new Status();

    /** What a program finds as its third argument, if the first three are not its own. */
    private static final Set<String> DEVICES = Set.of("jrun", "multicore", "niodev", "hybdev", "mxdev", "native");

    private static final long CLOCK_ORIGIN_NANOS = System.nanoTime();

    private static volatile @Nullable MpiSession session;

    private static volatile Errhandler errhandler = ERRORS_ARE_FATAL;

    /** An instance has no use. */
    public MPI() {}

    /** Joins the job, and returns the program's own arguments: those after the rank, the size and the device. */
    public static String[] Init(String[] argv) throws MPIException {
        return initThread(THREAD_SINGLE, THREAD_SINGLE, argv);
    }

    /** Like {@link #Init}, with a level of thread support, every one of which is there. */
    public static synchronized String[] initThread(int required, int provided, String[] argv) throws MPIException {
        if (session != null) {
            throw new MPIException("MPI.Init has been called already");
        }
        MpiSession opened = attempt(() -> MpiSession.open(/* manyThreads= */ true));
        COMM_WORLD.bind(opened.world);
        COMM_SELF.bind(opened.self);

        session = opened;
        boolean hasThree = !isMpiJava() && argv != null && argv.length >= 3 && DEVICES.contains(argv[2]);
        return hasThree ? Arrays.copyOfRange(argv, 3, argv.length) : argv;
    }

    /** Waits for all ranks to call it, and leaves the job. */
    public static synchronized void Finalize() throws MPIException {
        COMM_WORLD.run(exchange -> {
            Collectives.other(exchange, "Finalize");
            Broadcast.barrier(exchange);
        });
        session().close(MPI::check);
    }

    /** Returns whether Init has been called, and Finalize has not. */
    public static boolean Initialized() throws MPIException {
        MpiSession current = session;
        return current != null && !current.isFinalized();
    }

    /** Returns {@link #THREAD_MULTIPLE}, whatever was asked for. */
    public static int queryThread() {
        return THREAD_MULTIPLE;
    }

    /** Returns whether this thread is the one that called Init. */
    public static boolean isMainThread() {
        return session().mainThread.equals(Thread.currentThread());
    }

    /** Returns the seconds since some moment in this rank's past. */
    public static double Wtime() {
        return (double) (System.nanoTime() - CLOCK_ORIGIN_NANOS) * Wtick();
    }

    /** Returns the resolution of {@link #Wtime}, in seconds. */
    public static double Wtick() {
        return 1e-9;
    }

    /** Returns the name under which jrun knows this rank's host. */
    public static String Get_processor_name() throws MPIException {
        return session().registry.host();
    }

    /** Lets buffered sends hold as many bytes as the buffer has. */
    public static void Buffer_attach(ByteBuffer buffer) throws MPIException {
        session().bufferedSends.attach(buffer, buffer.capacity());
    }

    /** The same, as mpiJava has it. */
    public static void Buffer_attach(byte[] buffer) throws MPIException {
        session().bufferedSends.attach(buffer, buffer.length);
    }

    /** Waits until the buffered sends have gone, and returns the attached array if there is one. */
    public static byte @Nullable [] Buffer_detach() throws MPIException {
        return attempt(session().bufferedSends::detach) instanceof byte[] array ? array : null;
    }

    /** For class files of MPJ Express. The build takes the suffix off, which no source could do. */
    public static void Buffer_detach$void() {
        Buffer_detach();
    }

    /** Keeps a handler, which changes nothing. */
    public static void Errorhandler_set(Errhandler handler) throws MPIException {
        errhandler = handler;
    }

    /** Returns the handler that was set. */
    public static Errhandler Errorhandler_get() throws MPIException {
        return errhandler;
    }

    /** Whether the job has {@code --dialect mpijava}, which follows the standard where MPJ Express does not. */
    static boolean isMpiJava() {
        return "mpijava".equals(session().environment.get("JRUN_MPI_DIALECT"));
    }

    static MpiSession session() {
        MpiSession current = session;
        if (current == null || current.isFinalized()) {
            throw new MPIException(current == null ? "MPI.Init has not been called" : "MPI.Finalize has been called");
        }
        return current;
    }

    static Engine engine() {
        return session().engine;
    }

    /** Turns the engine's number for no rank into this dialect's. */
    static int outward(int rank) {
        return rank == Context.UNDEFINED ? UNDEFINED : rank == Context.PROC_NULL ? PROC_NULL : rank;
    }

    static void check(@Nullable Failure failure) {
        if (failure != null) {
            MpiSession.awaitCauseOf(failure.kind());
            throw new MPIException(failure.message());
        }
    }

    static <T extends @Nullable Object> T attempt(Supplier<T> call) {
        try {
            return call.get();
        } catch (FailedCall e) {
            MpiSession.awaitCauseOf(e.failure().kind());
            throw new MPIException(e.failure().message());
        }
    }

    static void perform(Runnable call) {
        attempt(() -> {
            call.run();
            return true;
        });
    }
}
