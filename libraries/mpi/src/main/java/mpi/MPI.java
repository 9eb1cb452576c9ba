package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Supplier;
import mpi.internal.comm.BufferedSends;
import mpi.internal.comm.MpiSession;
import mpi.internal.connect.PeerRegistry;
import mpi.internal.data.Layout;
import mpi.internal.data.Operand;
import mpi.internal.data.Operator;
import mpi.internal.data.Primitive;
import mpi.internal.engine.Context;
import org.jspecify.annotations.Nullable;

/**
 * Starts and ends MPI, and holds its constants, whose values are Open MPI's.
 *
 * <pre>{@code
 * MPI.Init(args);
 * int[] sum = {MPI.COMM_WORLD.getRank()};
 * MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
 * MPI.Finalize();
 * }</pre>
 */
@SuppressWarnings({"checkstyle:ConstantName", "checkstyle:HideUtilityClassConstructor"})
public final class MPI {
    /** As a source, matches every rank. */
    public static final int ANY_SOURCE = Context.ANY_SOURCE;

    /** As the tag of a receive, matches every tag. */
    public static final int ANY_TAG = Context.ANY_TAG;

    /** A rank that is not there: a send to it or a receive from it does nothing. */
    public static final int PROC_NULL = Context.PROC_NULL;

    /** Stands for a rank, an index, a count or a colour where there is none. */
    public static final int UNDEFINED = Context.UNDEFINED;

    /** On an {@link Intercomm}, what the root gives as the root. The rest of its group give {@link #PROC_NULL}. */
    public static final int ROOT = Context.ROOT;

    /** What a buffered send needs of the attached array beyond its data, in bytes. */
    public static final int BSEND_OVERHEAD = BufferedSends.OVERHEAD_BYTES;

    // Levels of thread support
    public static final int THREAD_SINGLE = 0;
    public static final int THREAD_FUNNELED = 1;
    public static final int THREAD_SERIALIZED = 2;
    public static final int THREAD_MULTIPLE = 3;

    // Topologies
    public static final int CART = 1;
    public static final int GRAPH = 2;
    public static final int DIST_GRAPH = 3;

    // Results of comparing groups or communicators
    public static final int IDENT = 0;
    public static final int CONGRUENT = 1;
    public static final int SIMILAR = 2;
    public static final int UNEQUAL = 3;

    // Keys of the predefined attributes, whose values are Integers
    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;
    public static final int WTIME_IS_GLOBAL = 3;
    public static final int APPNUM = 4;
    public static final int LASTUSEDCODE = 5;
    public static final int UNIVERSE_SIZE = 6;
    public static final int WIN_BASE = 7;
    public static final int WIN_SIZE = 8;
    public static final int WIN_DISP_UNIT = 9;
    public static final int KEYVAL_INVALID = -1;

    // Windows: kinds of lock, and assertions
    public static final int LOCK_EXCLUSIVE = 1;
    public static final int LOCK_SHARED = 2;
    public static final int MODE_NOCHECK = 1;
    public static final int MODE_NOPRECEDE = 2;
    public static final int MODE_NOPUT = 4;
    public static final int MODE_NOSTORE = 8;
    public static final int MODE_NOSUCCEED = 16;

    // Files: how to open one, and where to seek from
    public static final int MODE_CREATE = 1;
    public static final int MODE_RDONLY = 2;
    public static final int MODE_WRONLY = 4;
    public static final int MODE_RDWR = 8;
    public static final int MODE_DELETE_ON_CLOSE = 16;
    public static final int MODE_UNIQUE_OPEN = 32;
    public static final int MODE_EXCL = 64;
    public static final int MODE_APPEND = 128;
    public static final int MODE_SEQUENTIAL = 256;
    public static final int SEEK_SET = 600;
    public static final int SEEK_CUR = 602;
    public static final int SEEK_END = 604;
    public static final int DISPLACEMENT_CURRENT = -54278278;

    // No call takes these, here or in Open MPI's bindings
    public static final int ORDER_C = 0;
    public static final int ORDER_FORTRAN = 1;
    public static final int DISTRIBUTE_BLOCK = 0;
    public static final int DISTRIBUTE_CYCLIC = 1;
    public static final int DISTRIBUTE_NONE = 2;
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    // The version of the standard, and lengths of text
    public static final int VERSION = 3;
    public static final int SUBVERSION = 1;
    public static final int MAX_OBJECT_NAME = 64;
    public static final int MAX_INFO_KEY = 36;
    public static final int MAX_INFO_VAL = 256;
    public static final int MAX_PORT_NAME = 1024;
    public static final int MAX_DATAREP_STRING = 128;

    // Error classes
    public static final int SUCCESS = 0;
    public static final int ERR_BUFFER = 1;
    public static final int ERR_COUNT = 2;
    public static final int ERR_TYPE = 3;
    public static final int ERR_TAG = 4;
    public static final int ERR_COMM = 5;
    public static final int ERR_RANK = 6;
    public static final int ERR_REQUEST = 7;
    public static final int ERR_ROOT = 8;
    public static final int ERR_GROUP = 9;
    public static final int ERR_OP = 10;
    public static final int ERR_TOPOLOGY = 11;
    public static final int ERR_DIMS = 12;
    public static final int ERR_ARG = 13;
    public static final int ERR_UNKNOWN = 14;
    public static final int ERR_TRUNCATE = 15;
    public static final int ERR_OTHER = 16;
    public static final int ERR_INTERN = 17;
    public static final int ERR_IN_STATUS = 18;
    public static final int ERR_PENDING = 19;
    public static final int ERR_ACCESS = 20;
    public static final int ERR_AMODE = 21;
    public static final int ERR_ASSERT = 22;
    public static final int ERR_BAD_FILE = 23;
    public static final int ERR_BASE = 24;
    public static final int ERR_CONVERSION = 25;
    public static final int ERR_DISP = 26;
    public static final int ERR_DUP_DATAREP = 27;
    public static final int ERR_FILE_EXISTS = 28;
    public static final int ERR_FILE_IN_USE = 29;
    public static final int ERR_FILE = 30;
    public static final int ERR_INFO_KEY = 31;
    public static final int ERR_INFO_NOKEY = 32;
    public static final int ERR_INFO_VALUE = 33;
    public static final int ERR_INFO = 34;
    public static final int ERR_IO = 35;
    public static final int ERR_KEYVAL = 36;
    public static final int ERR_LOCKTYPE = 37;
    public static final int ERR_NAME = 38;
    public static final int ERR_NO_MEM = 39;
    public static final int ERR_NOT_SAME = 40;
    public static final int ERR_NO_SPACE = 41;
    public static final int ERR_NO_SUCH_FILE = 42;
    public static final int ERR_PORT = 43;
    public static final int ERR_QUOTA = 44;
    public static final int ERR_READ_ONLY = 45;
    public static final int ERR_RMA_CONFLICT = 46;
    public static final int ERR_RMA_SYNC = 47;
    public static final int ERR_SERVICE = 48;
    public static final int ERR_SIZE = 49;
    public static final int ERR_SPAWN = 50;
    public static final int ERR_UNSUPPORTED_DATAREP = 51;
    public static final int ERR_UNSUPPORTED_OPERATION = 52;
    public static final int ERR_WIN = 53;
    public static final int ERR_RMA_RANGE = 68;
    public static final int ERR_PROC_ABORTED = 74;
    public static final int ERR_PROC_FAILED = 75;
    public static final int ERR_REVOKED = 77;

    public static final int ERR_LASTCODE = 92;
    public static final int ERR_SYSRESOURCE = -2;

    /** The default: a failed call prints its stack and ends the job, with the error's class as the status. */
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(true);

    /** The same as {@link #ERRORS_ARE_FATAL}, since an abort ends the whole job. */
    public static final Errhandler ERRORS_ABORT = new Errhandler(true);

    /** A failed call throws {@link MPIException}. */
    public static final Errhandler ERRORS_RETURN = new Errhandler(false);

    // Datatypes: Java's primitives, complex numbers, and the pairs of MINLOC and MAXLOC
    public static final Datatype BYTE = Datatype.predefined("MPI_BYTE", Operand.BYTE);
    public static final Datatype CHAR = Datatype.predefined("MPI_CHAR", Operand.CHAR);
    public static final Datatype SHORT = Datatype.predefined("MPI_SHORT", Operand.SHORT);
    public static final Datatype BOOLEAN = Datatype.predefined("MPI_BOOLEAN", Operand.BOOLEAN);
    public static final Datatype INT = Datatype.predefined("MPI_INT", Operand.INT);
    public static final Datatype LONG = Datatype.predefined("MPI_LONG", Operand.LONG);
    public static final Datatype FLOAT = Datatype.predefined("MPI_FLOAT", Operand.FLOAT);
    public static final Datatype DOUBLE = Datatype.predefined("MPI_DOUBLE", Operand.DOUBLE);
    public static final Datatype FLOAT_COMPLEX = Datatype.predefined("MPI_FLOAT_COMPLEX", Operand.FLOAT_COMPLEX);
    public static final Datatype DOUBLE_COMPLEX = Datatype.predefined("MPI_DOUBLE_COMPLEX", Operand.DOUBLE_COMPLEX);
    public static final Datatype INT2 = Datatype.predefined("MPI_2INT", Operand.INT_INT);
    public static final Datatype SHORT_INT = Datatype.predefined("MPI_SHORT_INT", Operand.SHORT_INT);
    public static final Datatype LONG_INT = Datatype.predefined("MPI_LONG_INT", Operand.LONG_INT);
    public static final Datatype FLOAT_INT = Datatype.predefined("MPI_FLOAT_INT", Operand.FLOAT_INT);
    public static final Datatype DOUBLE_INT = Datatype.predefined("MPI_DOUBLE_INT", Operand.DOUBLE_INT);
    public static final Datatype PACKED = Datatype.opaque("MPI_PACKED", Layout.of(Primitive.BYTE));
    public static final Datatype DATATYPE_NULL = Datatype.opaque("MPI_DATATYPE_NULL", null);

    // Access to the pairs
    public static final Int2 int2 = new Int2(INT2);
    public static final ShortInt shortInt = new ShortInt(SHORT_INT);
    public static final LongInt longInt = new LongInt(LONG_INT);
    public static final FloatInt floatInt = new FloatInt(FLOAT_INT);
    public static final DoubleInt doubleInt = new DoubleInt(DOUBLE_INT);

    // Operations: L is logical, and B bitwise
    public static final Op SUM = new Op("MPI_SUM", Operator.SUM);
    public static final Op PROD = new Op("MPI_PROD", Operator.PROD);
    public static final Op MAX = new Op("MPI_MAX", Operator.MAX);
    public static final Op MIN = new Op("MPI_MIN", Operator.MIN);
    public static final Op LAND = new Op("MPI_LAND", Operator.LAND);
    public static final Op LOR = new Op("MPI_LOR", Operator.LOR);
    public static final Op LXOR = new Op("MPI_LXOR", Operator.LXOR);
    public static final Op BAND = new Op("MPI_BAND", Operator.BAND);
    public static final Op BOR = new Op("MPI_BOR", Operator.BOR);
    public static final Op BXOR = new Op("MPI_BXOR", Operator.BXOR);
    public static final Op MAXLOC = new Op("MPI_MAXLOC", Operator.MAXLOC);
    public static final Op MINLOC = new Op("MPI_MINLOC", Operator.MINLOC);
    public static final Op REPLACE = new Op("MPI_REPLACE", null);
    public static final Op NO_OP = new Op("MPI_NO_OP", null);

    /** All the ranks of the job. */
    public static final Intracomm COMM_WORLD = new Intracomm();

    /** This rank alone. */
    public static final Intracomm COMM_SELF = new Intracomm();

    /** A request that is always complete. */
    public static final Request REQUEST_NULL = new Request(null, null);

    /** The group with no members. */
    public static final Group GROUP_EMPTY = Group.newEmpty();

    /** How this rank was started: command, argv, maxprocs, host, arch, wdir, thread_level, and Open MPI's own keys. */
    public static final Info INFO_ENV = new Info();

    /** No Info. */
    public static final Info INFO_NULL = Info.newNull();

    private static final long CLOCK_ORIGIN_NANOS = System.nanoTime();

    private static volatile @Nullable MpiSession session;
    private static volatile int threadLevel;

    /** An instance has no use. */
    public MPI() {}

    /** Joins the job, and waits for all its ranks to do so. Returns the arguments as they are. */
    public static String[] Init(String[] args) throws MPIException {
        InitThread(args, THREAD_SINGLE);
        return args;
    }

    /** Like {@link #Init}, and returns the level of thread support that was asked for, since every level is there. */
    public static synchronized int InitThread(String @Nullable [] args, int required) throws MPIException {
        if (session != null) {
            throw new MPIException("MPI.Init has been called already");
        }
        int level = Math.max(THREAD_SINGLE, Math.min(THREAD_MULTIPLE, required));
        MpiSession opened = attempt(() -> MpiSession.open(level == THREAD_MULTIPLE));
        PeerRegistry registry = opened.registry;
        COMM_WORLD.bind(opened, COMM_WORLD, opened.world, ERRORS_ARE_FATAL);
        COMM_SELF.bind(opened, COMM_WORLD, opened.self, ERRORS_ARE_FATAL);
        threadLevel = level;
        session = opened;
        String command = System.getProperty("sun.java.command", "java") + " ";
        INFO_ENV.put("command", command.substring(0, command.indexOf(' ')));
        INFO_ENV.put("argv", args == null ? "" : String.join(" ", args));
        INFO_ENV.put("maxprocs", Integer.toString(registry.size()));
        INFO_ENV.put("host", registry.host());
        INFO_ENV.put("arch", System.getProperty("os.arch"));
        INFO_ENV.put("wdir", System.getProperty("user.dir"));
        INFO_ENV.put(
                "thread_level",
                "MPI_THREAD_"
                        + List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE")
                                .get(level));
        describePrograms(opened.environment.getOrDefault("OMPI_APP_CTX_NUM_PROCS", Integer.toString(registry.size())));
        return level;
    }

    private static void describePrograms(String sizes) {
        StringJoiner firstRanks = new StringJoiner(" ");
        String[] each = sizes.split(" ", -1);
        for (int i = 0, first = 0; i < each.length; first += Integer.parseInt(each[i++])) {
            firstRanks.add(Integer.toString(first));
        }
        INFO_ENV.put("soft", Objects.requireNonNull(INFO_ENV.get("maxprocs")));
        INFO_ENV.put("ompi_num_apps", Integer.toString(each.length));
        INFO_ENV.put("ompi_first_rank", firstRanks.toString());
        INFO_ENV.put("ompi_np", sizes);
        INFO_ENV.put("ompi_positioned_file_dir", System.getProperty("user.dir"));
    }

    /**
     * Delivers what this rank has sent, and leaves the job. It does not wait for the other ranks to do the same. A rank
     * that exits without calling it fails the job.
     */
    public static synchronized void Finalize() throws MPIException {
        running(session).close(COMM_WORLD::check);
    }

    /** Returns whether Init has been called, even if Finalize has too. */
    public static boolean isInitialized() throws MPIException {
        return session != null;
    }

    /** Returns whether Finalize has been called. */
    public static boolean isFinalized() throws MPIException {
        MpiSession current = session;
        return current != null && current.isFinalized();
    }

    /** Returns the level of thread support that Init or InitThread gave. */
    public static int queryThread() throws MPIException {
        running(session);
        return threadLevel;
    }

    /** Returns whether this thread is the one that called Init. */
    public static boolean isThreadMain() throws MPIException {
        return running(session).mainThread.equals(Thread.currentThread());
    }

    /** Returns the seconds since some moment in this rank's past. */
    public static double wtime() throws MPIException {
        return (double) (System.nanoTime() - CLOCK_ORIGIN_NANOS) * wtick();
    }

    /** Returns the resolution of {@link #wtime}, in seconds. */
    public static double wtick() throws MPIException {
        return 1e-9;
    }

    /** Returns the version of the standard that this package follows. */
    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    /** Names this implementation. */
    public static String getLibVersion() {
        return "jrun's MPI " + VERSION + "." + SUBVERSION + " for Java";
    }

    /** Returns the name under which jrun knows this rank's host. */
    public static String getProcessorName() throws MPIException {
        return running(session).registry.host();
    }

    /** Lets buffered sends hold as many bytes as the array has. Each also counts {@link #BSEND_OVERHEAD}. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        BufferedSends sends = running(session).bufferedSends;
        if (sends.isAttached()) {
            throw error(ERR_BUFFER, "a buffer is attached already");
        }
        sends.attach(buffer, buffer.length);
    }

    /** Waits until the buffered sends have gone, and returns the attached array, or null if there is none. */
    public static byte @Nullable [] detachBuffer() throws MPIException {
        return (byte[]) attempt(running(session).bufferedSends::detach);
    }

    /** Does nothing, as the standard prescribes where no profiler is present. */
    public static void pControl(int level, @Nullable Object obj) {}

    /** Returns a direct buffer in native order. */
    public static ByteBuffer newByteBuffer(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
    }

    /** Returns a direct buffer in native order. */
    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    /** Returns a direct buffer in native order. */
    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    /** Returns a direct buffer in native order. */
    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    /** Returns a direct buffer in native order. */
    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    /** Returns a direct buffer in native order. */
    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    /** Returns a direct buffer in native order. */
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    /** Returns a view of the buffer in native order from an offset on, and moves the buffer's position there. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return ((ByteBuffer) Slices.cut(buf, offset)).order(ByteOrder.nativeOrder());
    }

    /** Returns a view of the array from an offset on. */
    public static ByteBuffer slice(byte[] buf, int offset) {
        return slice(ByteBuffer.wrap(buf), offset);
    }

    /** Returns a view of the buffer from an offset on, and moves the buffer's position there. */
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return (CharBuffer) Slices.cut(buf, offset);
    }

    /** Returns a view of the array from an offset on. */
    public static CharBuffer slice(char[] buf, int offset) {
        return slice(CharBuffer.wrap(buf), offset);
    }

    /** Returns a view of the buffer from an offset on, and moves the buffer's position there. */
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return (ShortBuffer) Slices.cut(buf, offset);
    }

    /** Returns a view of the array from an offset on. */
    public static ShortBuffer slice(short[] buf, int offset) {
        return slice(ShortBuffer.wrap(buf), offset);
    }

    /** Returns a view of the buffer from an offset on, and moves the buffer's position there. */
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return (IntBuffer) Slices.cut(buf, offset);
    }

    /** Returns a view of the array from an offset on. */
    public static IntBuffer slice(int[] buf, int offset) {
        return slice(IntBuffer.wrap(buf), offset);
    }

    /** Returns a view of the buffer from an offset on, and moves the buffer's position there. */
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return (LongBuffer) Slices.cut(buf, offset);
    }

    /** Returns a view of the array from an offset on. */
    public static LongBuffer slice(long[] buf, int offset) {
        return slice(LongBuffer.wrap(buf), offset);
    }

    /** Returns a view of the buffer from an offset on, and moves the buffer's position there. */
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return (FloatBuffer) Slices.cut(buf, offset);
    }

    /** Returns a view of the array from an offset on. */
    public static FloatBuffer slice(float[] buf, int offset) {
        return slice(FloatBuffer.wrap(buf), offset);
    }

    /** Returns a view of the buffer from an offset on, and moves the buffer's position there. */
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return (DoubleBuffer) Slices.cut(buf, offset);
    }

    /** Returns a view of the array from an offset on. */
    public static DoubleBuffer slice(double[] buf, int offset) {
        return slice(DoubleBuffer.wrap(buf), offset);
    }

    /** Raises an error that belongs to no communicator. */
    static MPIException error(int errorClass, String message) {
        return COMM_WORLD.error(errorClass, message);
    }

    /** For a call that belongs to no communicator. */
    static <T extends @Nullable Object> T attempt(Supplier<T> call) {
        return COMM_WORLD.attempt(call);
    }

    static MpiSession running(@Nullable MpiSession session) {
        if (session == null || session.isFinalized()) {
            throw new MPIException(session == null ? "MPI.Init has not been called" : "MPI.Finalize has been called");
        }
        return session;
    }
}
