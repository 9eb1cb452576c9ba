package mpi;

import java.nio.Buffer;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import mpi.internal.data.BuiltInReduction;
import mpi.internal.data.Layout;
import mpi.internal.data.Memory;
import mpi.internal.data.Region;
import mpi.internal.engine.Operation;
import mpi.internal.window.Access;
import mpi.internal.window.Window;
import mpi.internal.window.WindowMemory;
import org.jspecify.annotations.Nullable;

/**
 * Memory that other ranks read and write without its owner's help, even while that computes.
 *
 * <p>An access must lie in an <em>epoch</em>, and is sure to be complete only when that ends. An epoch lies between two
 * calls of {@link #fence} by all ranks, between {@link #start} and {@link #complete}, or between {@link #lock} and
 * {@link #unlock}. An access outside the target's memory is reported then too, as {@link MPI#ERR_RMA_RANGE}. Sizes and
 * displacement units count the elements of the window's buffer. Assertions are hints, and may always be 0.
 */
public final class Win implements Freeable {
    /** The handle of no window. */
    public static final int WIN_NULL = 0;

    // Flavours, which behave alike
    public static final int FLAVOR_PRIVATE = 0;
    public static final int FLAVOR_SHARED = 1;

    /** Of the window's ranks, with the window's error handler. */
    private final Intracomm comm;

    private final Window window;
    private final WindowMemory memory;
    private final Attributes attributes = new Attributes();
    private final @Nullable Buffer base;
    private final int bytes;
    private final int dispUnitBytes;
    private final boolean dynamic;

    /** Where an access goes. */
    private record Place(int rank, int displacement, int count, Datatype type) {}

    /** Exposes the first {@code size} elements of a buffer, which may be a heap buffer. Collective. */
    public Win(@Nullable Buffer base, int size, int dispUnit, @Nullable Info info, Comm comm) throws MPIException {
        this(base, unitOf(base), size, dispUnit, info, comm, false);
    }

    /**
     * The same, as Open MPI's allocating constructor. If the buffer is too small, {@link MPI#WIN_BASE} gives a new one.
     */
    public Win(int size, int dispUnit, @Nullable Info info, Comm comm, @Nullable Buffer base, int flavor)
            throws MPIException {
        this(
                base != null && base.capacity() >= size ? base : MPI.newByteBuffer(Math.max(0, size) * unitOf(base)),
                unitOf(base),
                size,
                dispUnit,
                info,
                comm,
                false);
    }

    /** Makes a window with no memory, for {@link #attach}. Its displacements count bytes. Collective. */
    public Win(@Nullable Info info, Comm comm) throws MPIException {
        this(null, 1, 0, 1, info, comm, true);
    }

    private Win(
            @Nullable Buffer base,
            int unit,
            int size,
            int dispUnit,
            @Nullable Info info,
            Comm parent,
            boolean dynamic) {
        if (parent.isInter() || dispUnit < 1) {
            throw parent.error(
                    dispUnit < 1 ? MPI.ERR_DISP : MPI.ERR_COMM,
                    "a window needs an Intracomm, and a displacement unit of 1 or more");
        }
        this.base = base;
        this.bytes = (int) Math.min(Integer.MAX_VALUE, (long) size * unit);
        this.dispUnitBytes = dispUnit * unit;
        this.dynamic = dynamic;
        memory = new WindowMemory(dispUnitBytes);
        expose(base, (long) size * unit, parent);
        window = parent.attempt(() -> new Window(parent.engine(), parent.collectives(), memory));
        comm = parent.adopt(
                new Intracomm(), window.context().withId(window.context().id()));
        comm.setErrhandler(MPI.ERRORS_ARE_FATAL);
        comm.setInfo(info);
    }

    /** Adds the first {@code size} elements of a buffer to a window that was made with no memory. */
    public void attach(Buffer base, int size) throws MPIException {
        if (!dynamic) {
            throw comm().error(MPI.ERR_WIN, "only a window that was made with no memory can attach some");
        }
        expose(base, (long) size * unitOf(base), comm());
    }

    /** Returns the displacement at which other ranks reach an attached buffer. */
    public int getAddress(Buffer base) throws MPIException {
        return Math.toIntExact(comm().attempt(() -> memory.addressOf(base)));
    }

    /** Takes an attached buffer out of the window. */
    public void detach(Buffer base) throws MPIException {
        comm().perform(() -> memory.detach(base));
    }

    /** Writes to the target's memory. */
    public void put(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        access(
                Access.Kind.PUT,
                arguments().read(origin, orgCount, orgType),
                Region.EMPTY,
                new Place(targetRank, targetDisp, targetCount, targetType),
                null);
    }

    /** Starts what {@link #put} does. The request is complete once this rank's buffers may be used again. */
    public Request rPut(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return new Request(
                comm(),
                access(
                        Access.Kind.PUT,
                        arguments().read(origin, orgCount, orgType),
                        Region.EMPTY,
                        new Place(targetRank, targetDisp, targetCount, targetType),
                        null));
    }

    /** Reads from the target's memory. */
    public void get(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        access(
                Access.Kind.GET,
                Region.EMPTY,
                arguments().write(origin, orgCount, orgType),
                new Place(targetRank, targetDisp, targetCount, targetType),
                null);
    }

    /** Starts what {@link #get} does. The request is complete once this rank's buffers may be used again. */
    public Request rGet(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return new Request(
                comm(),
                access(
                        Access.Kind.GET,
                        Region.EMPTY,
                        arguments().write(origin, orgCount, orgType),
                        new Place(targetRank, targetDisp, targetCount, targetType),
                        null));
    }

    /** Combines data into the target's memory, atomically, with a built-in operation or {@link MPI#REPLACE}. */
    public void accumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        accumulate(
                arguments().read(origin, orgCount, orgType),
                null,
                new Place(targetRank, targetDisp, targetCount, targetType),
                op);
    }

    /** Starts what {@link #accumulate} does. The request is complete once this rank's buffers may be used again. */
    public Request rAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return new Request(
                comm(),
                accumulate(
                        arguments().read(origin, orgCount, orgType),
                        null,
                        new Place(targetRank, targetDisp, targetCount, targetType),
                        op));
    }

    /** Like {@link #accumulate}, and fetches what was there. With {@link MPI#NO_OP}, it only fetches. */
    public void getAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer resultAddr,
            int resCount,
            Datatype resType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        accumulate(
                operand(origin, orgCount, orgType, op),
                arguments().write(resultAddr, resCount, resType),
                new Place(targetRank, targetDisp, targetCount, targetType),
                op);
    }

    /** Starts what {@link #getAccumulate} does. The request is complete once this rank's buffers may be used again. */
    public Request rGetAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer resultAddr,
            int resCount,
            Datatype resType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return new Request(
                comm(),
                accumulate(
                        operand(origin, orgCount, orgType, op),
                        arguments().write(resultAddr, resCount, resType),
                        new Place(targetRank, targetDisp, targetCount, targetType),
                        op));
    }

    /** A {@link #getAccumulate} of one item. */
    public void fetchAndOp(
            @Nullable Buffer origin, Buffer resultAddr, Datatype dataType, int targetRank, int targetDisp, Op op)
            throws MPIException {
        getAccumulate(origin, 1, dataType, resultAddr, 1, dataType, targetRank, targetDisp, 1, dataType, op);
    }

    /** Fetches one item, and replaces it with the origin's if it equals the one to compare, atomically. */
    public void compareAndSwap(
            Buffer origin, Buffer compareAddr, Buffer resultAddr, Datatype targetType, int targetRank, int targetDisp)
            throws MPIException {
        Region result = arguments().write(resultAddr, 1, targetType);
        Region both = Region.allocate(2 * result.size());
        arguments().read(origin, 1, targetType).copyTo(both);
        arguments().read(compareAddr, 1, targetType).copyTo(both.slice(result.size(), result.size()));
        access(Access.Kind.COMPARE_AND_SWAP, both, result, new Place(targetRank, targetDisp, 1, targetType), null);
    }

    /** Completes every rank's accesses, and begins the next epoch. Collective. */
    public void fence(int assertion) throws MPIException {
        comm().perform(() -> window.fence((assertion & MPI.MODE_NOSUCCEED) == 0));
    }

    /** Begins an epoch of access to a group, each of whose ranks must {@link #post}. */
    public void start(Group group, int assertion) throws MPIException {
        comm().perform(() -> window.start(ranksOf(group)));
    }

    /** Ends the epoch of {@link #start}. */
    public void complete() throws MPIException {
        comm().perform(window::complete);
    }

    /** Opens this rank's memory to a group. */
    public void post(Group group, int assertion) throws MPIException {
        comm().perform(() -> window.post(ranksOf(group)));
    }

    /** Waits until every rank of the group of {@link #post} has called {@link #complete}. */
    public void waitFor() throws MPIException {
        comm().perform(() -> window.endExposure(true));
    }

    /** Ends the epoch of {@link #lock}, and gives up the lock. */
    public void unlock(int rank) throws MPIException {
        comm().perform(() -> window.unlock(arguments().rank(rank)));
    }

    /** Begins an epoch in which this rank has a shared lock on every rank that it accesses. */
    public void lockAll(int assertion) throws MPIException {
        comm().perform(window::lockAll);
    }

    /** Ends the epoch of {@link #lockAll}. */
    public void unlockAll() throws MPIException {
        comm().perform(window::unlockAll);
    }

    /** Completes the accesses to a locked rank. */
    public void flush(int rank) throws MPIException {
        comm().perform(() -> window.flush(OptionalInt.of(arguments().rank(rank)), true));
    }

    /** Completes the accesses to all locked ranks. */
    public void flushAll() throws MPIException {
        comm().perform(() -> window.flush(OptionalInt.empty(), true));
    }

    /** Waits until the buffers of the accesses to a locked rank may be used again. */
    public void flushLocal(int rank) throws MPIException {
        comm().perform(() -> window.flush(OptionalInt.of(arguments().rank(rank)), false));
    }

    /** The same for all locked ranks. */
    public void flushLocalAll() throws MPIException {
        comm().perform(() -> window.flush(OptionalInt.empty(), false));
    }

    /** Lets this thread see what other ranks have written to this rank's memory. */
    public void sync() throws MPIException {
        comm().perform(window::sync);
    }

    /** Like {@link #waitFor}, but returns false instead of waiting. */
    public boolean test() throws MPIException {
        return comm().attempt(() -> window.endExposure(false));
    }

    /**
     * Waits for a lock on a rank's memory, {@link MPI#LOCK_EXCLUSIVE} or {@link MPI#LOCK_SHARED}, and begins an epoch.
     */
    public void lock(int lockType, int rank, int assertion) throws MPIException {
        if (lockType != MPI.LOCK_EXCLUSIVE && lockType != MPI.LOCK_SHARED) {
            throw comm().error(
                            MPI.ERR_LOCKTYPE, "a lock must be MPI.LOCK_EXCLUSIVE or MPI.LOCK_SHARED, not " + lockType);
        }
        comm().perform(() -> window.lock(arguments().rank(rank), lockType == MPI.LOCK_EXCLUSIVE));
    }

    /** Returns the window's ranks. */
    public Group getGroup() throws MPIException {
        return comm().getGroup();
    }

    /** Returns a copy of the window's Info. */
    public Info getInfo() throws MPIException {
        return comm().getInfo();
    }

    /** Adds to the window's Info. */
    public void setInfo(@Nullable Info info) throws MPIException {
        comm().setInfo(info);
    }

    /** Returns the name, which for a new window is empty. */
    public String getName() throws MPIException {
        return comm().getName();
    }

    /** Names the window. */
    public void setName(String name) throws MPIException {
        comm().setName(name);
    }

    /** Returns what failed calls do, which at first is {@link MPI#ERRORS_ARE_FATAL}. */
    public Errhandler getErrhandler() throws MPIException {
        return comm().getErrhandler();
    }

    /** Chooses what failed calls do. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        comm().setErrhandler(errhandler);
    }

    /** Ends the job with this code if errors are fatal, and otherwise does nothing. */
    public void callErrhandler(int errorCode) throws MPIException {
        comm().callErrhandler(errorCode);
    }

    /** Returns a new key for the attributes of windows. */
    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    /** Gives up a key. */
    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(keyval);
    }

    /** Keeps a copy of a serializable value. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        attributes.set(keyval, value, comm());
    }

    /** Returns a copy of an attribute, or null if it is not set. {@link MPI#WIN_BASE} and its kin are predefined. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return switch (keyval) {
            case MPI.WIN_BASE -> base;
            case MPI.WIN_SIZE -> bytes;
            case MPI.WIN_DISP_UNIT -> dispUnitBytes;
            default -> attributes.get(keyval, comm());
        };
    }

    /** Removes an attribute. */
    public void deleteAttr(int keyval) throws MPIException {
        attributes.delete(keyval, comm());
    }

    /** Waits until no rank uses the window any more. Collective. */
    @Override
    public void free() throws MPIException {
        comm().perform(window::free);
        comm.free();
    }

    private Comm comm() {
        if (comm.isNull()) {
            throw comm.error(MPI.ERR_WIN, "the window has been freed");
        }
        return comm;
    }

    private Arguments arguments() {
        return comm().arguments;
    }

    private static int unitOf(@Nullable Buffer buffer) {
        return buffer == null ? 1 : Memory.of(buffer).elementBytes();
    }

    /** As in Open MPI, a buffer may be shorter than it is said to be, as long as no access goes past its end. */
    private void expose(@Nullable Buffer buffer, long length, Comm errors) {
        Memory exposed = errors.arguments.memory(buffer, Arguments.Access.WRITE);
        if (length < 0) {
            throw errors.error(MPI.ERR_SIZE, "a window's size must be 0 or more");
        }
        if (buffer != null && exposed != null) {
            errors.perform(() -> memory.attach(buffer, exposed, Math.min(length, exposed.size())));
        }
    }

    private int[] ranksOf(Group group) {
        int[] ranks =
                Group.translateRanks(group, IntStream.range(0, group.getSize()).toArray(), getGroup());
        if (IntStream.of(ranks).anyMatch(rank -> rank == MPI.UNDEFINED)) {
            throw comm.error(MPI.ERR_GROUP, "the group has ranks that are not in the window");
        }
        return ranks;
    }

    private Region operand(@Nullable Buffer origin, int count, Datatype type, Op op) {
        return MPI.NO_OP.equals(op) ? Region.EMPTY : arguments().read(origin, count, type);
    }

    private Operation accumulate(Region data, @Nullable Region result, Place place, Op op) {
        Region fetched = result == null ? Region.EMPTY : result;
        if (MPI.NO_OP.equals(op) && result != null) {
            return access(Access.Kind.FETCH, data, fetched, place, null);
        } else if (MPI.REPLACE.equals(op)) {
            return access(result == null ? Access.Kind.PUT : Access.Kind.FETCH_AND_PUT, data, fetched, place, null);
        } else if (arguments().reduction(op, place.type) instanceof BuiltInReduction reduction) {
            return access(
                    result == null ? Access.Kind.ACCUMULATE : Access.Kind.FETCH_AND_ACCUMULATE,
                    data,
                    fetched,
                    place,
                    reduction);
        }
        throw comm.error(MPI.ERR_OP, "a window can apply only the built-in operations");
    }

    private Operation access(
            Access.Kind kind, Region data, Region result, Place place, @Nullable BuiltInReduction reduction) {
        Layout layout = arguments().layout(place.type);
        long bytes = arguments().count(place.count) * layout.size();
        long own = kind.fetches() ? result.size() : data.size();
        if (own != bytes || (kind.sendsData() && kind != Access.Kind.COMPARE_AND_SWAP && data.size() != bytes)) {
            throw comm.error(
                    MPI.ERR_COUNT,
                    "the target's count and type make " + bytes + " bytes, but this rank's make "
                            + (own != bytes ? own : data.size()));
        }
        Access access = Access.to(kind, place.displacement, place.count, layout, reduction);
        return comm.attempt(() -> window.access(arguments().target(place.rank), access, data, result));
    }
}
