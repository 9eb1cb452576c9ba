package mpi;

import java.io.IOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import mpi.internal.collective.Collectives;
import mpi.internal.comm.Contexts;
import mpi.internal.data.Layout;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@link mpi.io.File}, which has a package of its own so that it does not clash with {@code java.io.File}.
 *
 * <p>Each rank reads and writes the file itself, so the ranks' hosts must share it. Offsets and positions count the
 * elementary type of the rank's {@link #setView view}, which at first is the byte. A failed call throws, unless {@link
 * #setErrhandler} says otherwise.
 */
public abstract class ParallelFile {
    private static final int ACCESS_MODES = MPI.MODE_RDONLY | MPI.MODE_WRONLY | MPI.MODE_RDWR;

    /** Of the file's ranks, with the file's error handler. */
    private final Intracomm comm;

    private final String name;
    private final int amode;

    /** Holds the shared position, at rank 0. Its lock also makes accesses atomic. */
    private final Win shared;

    private volatile ViewedFile file;
    private volatile boolean atomic;
    private long position;
    private @Nullable FileAccess begun;

    private enum Direction {
        READ,
        WRITE
    }

    /** A step that may fail for the file system's reasons. */
    private interface Step {
        long take() throws IOException;
    }

    /** Opens the file at all ranks, or at none. Collective. */
    protected ParallelFile(Comm parent, String filename, int amode, @Nullable Info info) throws MPIException {
        if (parent.isInter()) {
            throw new MPIException(MPI.ERR_COMM, "a file needs an Intracomm");
        }
        checkMode(amode);
        this.name = filename;
        this.amode = amode;
        comm = parent.derive(new Intracomm(), Contexts::duplicate);
        comm.setName("the file '" + filename + "'");
        comm.setErrhandler(MPI.ERRORS_RETURN);
        comm.setInfo(info);
        file = ViewedFile.of(open(), new FileView(0, MPI.BYTE, MPI.BYTE, "native"));
        position = has(MPI.MODE_APPEND) ? io(file::end) : 0;
        shared = new Win(LongBuffer.wrap(new long[] {position}), 1, 1, null, comm);
        shared.setErrhandler(MPI.ERRORS_RETURN);
        // Nobody is to append before all have found the end.
        comm.barrier();
    }

    /** Removes a file. */
    public static void delete(String filename) throws MPIException {
        try {
            Files.delete(pathOf(filename));
        } catch (IOException e) {
            throw FileErrors.of(filename, e);
        }
    }

    /** The same; the Info changes nothing. */
    public static void delete(String filename, @Nullable Info info) throws MPIException {
        delete(filename);
    }

    /** Closes the file. Collective. */
    public final void close() throws MPIException {
        FileChannel channel = channel();
        announce("close");
        try {
            together(() -> {
                channel.close();
                return 0;
            });
            if (has(MPI.MODE_DELETE_ON_CLOSE)) {
                atFirstRank(() -> Files.deleteIfExists(pathOf(name)) ? 1 : 0);
            }
        } finally {
            shared.free();
            comm.free();
        }
    }

    /** Cuts the file to a size in bytes, or extends it. Collective. */
    public final void setSize(long size) throws MPIException {
        resize(size, true);
    }

    /** Extends the file to a size in bytes, if it is shorter. Collective. */
    public final void preallocate(long size) throws MPIException {
        resize(size, false);
    }

    /** Returns the size in bytes. */
    public final long getSize() throws MPIException {
        return io(channel()::size);
    }

    /** Returns the ranks that have opened the file. */
    public final Group getGroup() throws MPIException {
        return comm.getGroup();
    }

    /** Returns the mode in which it was opened. */
    public final int getAMode() throws MPIException {
        return amode;
    }

    /** Returns a copy of the file's Info. */
    public final Info getInfo() throws MPIException {
        return comm.getInfo();
    }

    /** Adds to the file's Info, whose hints change nothing. */
    public final void setInfo(@Nullable Info info) throws MPIException {
        comm.setInfo(info);
    }

    /**
     * Chooses which parts of the file this rank sees, and sets both positions to 0. Collective.
     *
     * @param datarep {@code native} or {@code internal}, or {@code external32} for big-endian data
     */
    public final void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        long unit = comm.arguments.layout(etype).size();
        Layout pattern = comm.arguments.layout(filetype);
        if (!List.of("native", "internal", "external32").contains(datarep)) {
            throw comm.error(MPI.ERR_UNSUPPORTED_DATAREP, "'" + datarep + "' is not native, internal or external32");
        }
        if (unit == 0
                || pattern.size() % unit != 0
                || pattern.dataStart() < 0
                || (pattern.size() > 0 && pattern.extent() <= 0)) {
            throw comm.error(
                    MPI.ERR_TYPE, "a file type must be made of whole items of the elementary type, and run forwards");
        }
        long start = disp == MPI.DISPLACEMENT_CURRENT ? file.byteOffset(settledShared()) : notNegative(disp);
        file = ViewedFile.of(channel(), new FileView(start, etype.retained(), filetype.retained(), datarep));
        seek(0, MPI.SEEK_SET);
        seekShared(0, MPI.SEEK_SET);
    }

    /** The same, and adds to the file's Info. */
    public final void setView(long disp, Datatype etype, Datatype filetype, String datarep, @Nullable Info info)
            throws MPIException {
        setView(disp, etype, filetype, datarep);
        setInfo(info);
    }

    /** Returns this rank's view. */
    public final FileView getView() {
        FileView view = file.view();
        return new FileView(
                view.getDisp(), view.getEType().retained(), view.getFileType().retained(), view.getDataRep());
    }

    /** Returns a type's extent in the file, in base elements. */
    public final int getTypeExtent(Datatype type) throws MPIException {
        return type.getExtent();
    }

    /** Chooses whether the ranks' reads and writes take turns, so that none sees a part of another. Collective. */
    public final void setAtomicity(boolean atomicity) throws MPIException {
        atomic = atomicity;
        comm.barrier();
    }

    /** Returns what {@link #setAtomicity} has chosen, which at first is false. */
    public final boolean getAtomicity() throws MPIException {
        return atomic;
    }

    /** Returns once all ranks' writes are on the disk. Collective. */
    public final void sync() throws MPIException {
        announce("sync");
        together(() -> {
            channel().force(false);
            return 0;
        });
    }

    /** Returns what failed calls do, which at first is {@link MPI#ERRORS_RETURN}. */
    public final Errhandler getErrhandler() throws MPIException {
        return comm.getErrhandler();
    }

    /** Chooses what failed calls do. */
    public final void setErrhandler(Errhandler errhandler) throws MPIException {
        comm.setErrhandler(errhandler);
        shared.setErrhandler(errhandler);
    }

    /** Ends the job with this code if errors are fatal, and otherwise does nothing. */
    public final void callErrhandler(int errorCode) throws MPIException {
        comm.callErrhandler(errorCode);
    }

    /** Moves this rank's position, from {@link MPI#SEEK_SET}, {@link MPI#SEEK_CUR} or {@link MPI#SEEK_END}. */
    public final synchronized void seek(long offset, int whence) throws MPIException {
        position = resolve(offset, whence, position);
    }

    /** Returns this rank's position. */
    public final synchronized long getPosition() throws MPIException {
        return position;
    }

    /** Moves the shared position. Collective. */
    public final void seekShared(long offset, int whence) throws MPIException {
        announce("seekShared or setView");
        long target = resolve(offset, whence, settledShared());
        if (comm.getRank() == 0) {
            changeShared(target, MPI.REPLACE);
        }
        comm.barrier();
    }

    /** Returns the shared position. */
    public final long getPositionShared() throws MPIException {
        return changeShared(0, MPI.SUM);
    }

    /** Returns where an offset lies in the file, in bytes. */
    public final long getByteOffset(long offset) throws MPIException {
        return file.byteOffset(notNegative(offset));
    }

    /** Reads at this rank's position, and moves that on. */
    public final Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return new Status(atOwn(Direction.READ, buf, count, type), 0);
    }

    /** Does what {@link #read} does, and returns a request that is complete. */
    public final Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return new Request(comm, atOwn(Direction.READ, buf, count, type));
    }

    /** The collective form of {@link #read}. */
    public final Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return read(buf, count, type);
    }

    /** Does what {@link #readAll} does, and returns a request that is complete. */
    public final Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iRead(buf, count, type);
    }

    /** Does what {@link #readAll} does, and keeps the status for {@link #readAllEnd}. */
    public final void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(() -> atOwn(Direction.READ, buf, count, type));
    }

    /** Ends what {@link #readAllBegin} began. */
    public final Status readAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    /** Reads at an offset. */
    public final Status readAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return new Status(at(Direction.READ, offset, buf, count, type), 0);
    }

    /** Does what {@link #readAt} does, and returns a request that is complete. */
    public final Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return new Request(comm, at(Direction.READ, offset, buf, count, type));
    }

    /** The collective form of {@link #readAt}. */
    public final Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return readAt(offset, buf, count, type);
    }

    /** Does what {@link #readAtAll} does, and returns a request that is complete. */
    public final Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iReadAt(offset, buf, count, type);
    }

    /** Does what {@link #readAtAll} does, and keeps the status for {@link #readAtAllEnd}. */
    public final void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(() -> at(Direction.READ, offset, buf, count, type));
    }

    /** Ends what {@link #readAtAllBegin} began. */
    public final Status readAtAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    /** Reads at the position that all ranks share, and moves that on. */
    public final Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return new Status(atShared(Direction.READ, buf, count, type), 0);
    }

    /** Does what {@link #readShared} does, and returns a request that is complete. */
    public final Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return new Request(comm, atShared(Direction.READ, buf, count, type));
    }

    /** Reads from the shared position on, in the order of the ranks. Collective. */
    public final Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return new Status(inOrder(Direction.READ, buf, count, type), 0);
    }

    /** Does what {@link #readOrdered} does, and keeps the status for {@link #readOrderedEnd}. */
    public final void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(() -> inOrder(Direction.READ, buf, count, type));
    }

    /** Ends what {@link #readOrderedBegin} began. */
    public final Status readOrderedEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    /** Writes at this rank's position, and moves that on. */
    public final Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return new Status(atOwn(Direction.WRITE, buf, count, type), 0);
    }

    /** Does what {@link #write} does, and returns a request that is complete. */
    public final Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return new Request(comm, atOwn(Direction.WRITE, buf, count, type));
    }

    /** The collective form of {@link #write}. */
    public final Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return write(buf, count, type);
    }

    /** Does what {@link #writeAll} does, and returns a request that is complete. */
    public final Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWrite(buf, count, type);
    }

    /** Does what {@link #writeAll} does, and keeps the status for {@link #writeAllEnd}. */
    public final void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(() -> atOwn(Direction.WRITE, buf, count, type));
    }

    /** Ends what {@link #writeAllBegin} began. */
    public final Status writeAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    /** Writes at an offset. */
    public final Status writeAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return new Status(at(Direction.WRITE, offset, buf, count, type), 0);
    }

    /** Does what {@link #writeAt} does, and returns a request that is complete. */
    public final Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return new Request(comm, at(Direction.WRITE, offset, buf, count, type));
    }

    /** The collective form of {@link #writeAt}. */
    public final Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return writeAt(offset, buf, count, type);
    }

    /** Does what {@link #writeAtAll} does, and returns a request that is complete. */
    public final Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWriteAt(offset, buf, count, type);
    }

    /** Does what {@link #writeAtAll} does, and keeps the status for {@link #writeAtAllEnd}. */
    public final void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(() -> at(Direction.WRITE, offset, buf, count, type));
    }

    /** Ends what {@link #writeAtAllBegin} began. */
    public final Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    /** Writes at the position that all ranks share, and moves that on. */
    public final Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return new Status(atShared(Direction.WRITE, buf, count, type), 0);
    }

    /** Does what {@link #writeShared} does, and returns a request that is complete. */
    public final Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return new Request(comm, atShared(Direction.WRITE, buf, count, type));
    }

    /** Writes from the shared position on, in the order of the ranks. Collective. */
    public final Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return new Status(inOrder(Direction.WRITE, buf, count, type), 0);
    }

    /** Does what {@link #writeOrdered} does, and keeps the status for {@link #writeOrderedEnd}. */
    public final void writeOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(() -> inOrder(Direction.WRITE, buf, count, type));
    }

    /** Ends what {@link #writeOrderedBegin} began. */
    public final Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    private static void checkMode(int amode) {
        boolean readOnly = (amode & MPI.MODE_RDONLY) != 0;
        if (Integer.bitCount(amode & ACCESS_MODES) != 1
                || (readOnly && (amode & (MPI.MODE_CREATE | MPI.MODE_EXCL)) != 0)) {
            throw new MPIException(
                    MPI.ERR_AMODE,
                    "a mode needs one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR,"
                            + " and cannot create a file for reading only");
        }
    }

    private static Path pathOf(String name) throws IOException {
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw new IOException(e.getReason(), e);
        }
    }

    private boolean has(int mode) {
        return (amode & mode) != 0;
    }

    private FileChannel open() {
        List<FileChannel> opened = new ArrayList<>();
        Set<StandardOpenOption> options = EnumSet.noneOf(StandardOpenOption.class);
        if (!has(MPI.MODE_WRONLY)) {
            options.add(StandardOpenOption.READ);
        }
        if (!has(MPI.MODE_RDONLY)) {
            options.add(StandardOpenOption.WRITE);
        }
        if (has(MPI.MODE_CREATE) && comm.getRank() == 0) {
            options.add(has(MPI.MODE_EXCL) ? StandardOpenOption.CREATE_NEW : StandardOpenOption.CREATE);
        }
        Step opening = () -> opened.isEmpty() && opened.add(FileChannel.open(pathOf(name), options)) ? 1 : 0;
        try {
            atFirstRank(opening);
            together(opening);
            return opened.get(0);
        } catch (MPIException e) {
            comm.free();
            for (FileChannel channel : opened) {
                try {
                    channel.close();
                } catch (IOException also) {
                    e.addSuppressed(also);
                }
            }
            throw e;
        }
    }

    private FileChannel channel() {
        if (comm.isNull()) {
            throw new MPIException(MPI.ERR_FILE, "'" + name + "' has been closed");
        }
        return file.channel();
    }

    private long io(Step step) {
        try {
            return uninterrupted(step);
        } catch (IOException e) {
            MPIException error = FileErrors.of(name, e);
            throw comm.error(error.getErrorClass(), String.valueOf(error.getMessage()));
        }
    }

    /** An interrupt that is pending would close the channel. */
    private static long uninterrupted(Step step) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            return step.take();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** For {@code --mpi-check}. */
    private void announce(String call) {
        channel();
        comm.perform(() -> Collectives.announce(comm.collectives(), call));
    }

    private void atFirstRank(Step step) {
        together(comm.getRank() == 0 ? step : () -> 0);
    }

    /** Every rank takes the step, and if one fails, all do. */
    private void together(Step step) {
        MPIException own = null;
        try {
            uninterrupted(step);
        } catch (IOException e) {
            own = FileErrors.of(name, e);
        }
        int[] first = {own == null ? Integer.MAX_VALUE : comm.getRank()};
        comm.allReduce(first, 1, MPI.INT, MPI.MIN);
        if (first[0] != Integer.MAX_VALUE) {
            MPIException error = Objects.requireNonNull(comm.bcastObject(own, first[0]));
            String host = comm.bcastObject(comm.session().registry.host(), first[0]);
            throw comm.error(error.getErrorClass(), error.getMessage() + " (rank " + first[0] + " on " + host + ")");
        }
    }

    private void resize(long size, boolean mayShrink) {
        require(Direction.WRITE);
        notNegative(size);
        announce(mayShrink ? "setSize" : "preallocate");
        comm.barrier();
        atFirstRank(() -> {
            if (size > channel().size()) {
                return channel().write(ByteBuffer.allocate(1), size - 1);
            }
            return mayShrink ? channel().truncate(size).size() : 0;
        });
    }

    private long notNegative(long offset) {
        if (offset < 0) {
            throw comm.error(MPI.ERR_ARG, "an offset or a size in a file must be 0 or more, not " + offset);
        }
        return offset;
    }

    private long resolve(long offset, int whence, long current) {
        return notNegative(offset
                + switch (whence) {
                    case MPI.SEEK_SET -> 0;
                    case MPI.SEEK_CUR -> current;
                    case MPI.SEEK_END -> io(file::end);
                    default ->
                        throw comm.error(MPI.ERR_ARG, "a seek is from SEEK_SET, SEEK_CUR or SEEK_END, not " + whence);
                });
    }

    /** Collective: the shared position once every rank's earlier calls have moved it. */
    private long settledShared() {
        comm.barrier();
        long[] current = {comm.getRank() == 0 ? getPositionShared() : 0};
        comm.bcast(current, 1, MPI.LONG, 0);
        return current[0];
    }

    /** Returns what it was before. */
    private long changeShared(long value, Op op) {
        LongBuffer before = LongBuffer.allocate(1);
        locked(() -> {
            shared.fetchAndOp(LongBuffer.wrap(new long[] {value}), before, MPI.LONG, 0, 0, op);
            return 0;
        });
        return before.get(0);
    }

    private synchronized long locked(Step step) {
        channel();
        shared.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
        try {
            return io(step);
        } finally {
            shared.unlock(0);
        }
    }

    private void require(Direction direction) {
        channel();
        if (has(direction == Direction.READ ? MPI.MODE_WRONLY : MPI.MODE_RDONLY)) {
            throw comm.error(
                    direction == Direction.READ ? MPI.ERR_ACCESS : MPI.ERR_READ_ONLY,
                    "'" + name + "' is not open for " + (direction == Direction.READ ? "reading" : "writing"));
        }
    }

    /** How far the data moves a position. */
    private long unitsOf(int count, Datatype type) {
        long bytes = comm.arguments.count(count) * comm.arguments.layout(type).size();
        if (bytes % file.unitBytes() != 0 || (bytes > 0 && file.pattern().size() == 0)) {
            throw comm.error(MPI.ERR_TYPE, bytes + " bytes are not a whole number of the items that the view shows");
        }
        return bytes / file.unitBytes();
    }

    private FileAccess at(Direction direction, long offset, @Nullable Object buf, int count, Datatype type) {
        require(direction);
        notNegative(offset);
        unitsOf(count, type);
        boolean reads = direction == Direction.READ;
        Region data = reads ? comm.arguments.write(buf, count, type) : comm.arguments.read(buf, count, type);
        Step step = () -> reads ? file.read(offset, data, type.layout()) : file.write(offset, data, type.layout());
        return new FileAccess(atomic ? locked(step) : io(step));
    }

    private synchronized FileAccess atOwn(Direction direction, @Nullable Object buf, int count, Datatype type) {
        FileAccess access = at(direction, position, buf, count, type);
        position += access.bytes() / file.unitBytes();
        return access;
    }

    private FileAccess atShared(Direction direction, @Nullable Object buf, int count, Datatype type) {
        require(direction);
        return at(direction, changeShared(unitsOf(count, type), MPI.SUM), buf, count, type);
    }

    private FileAccess inOrder(Direction direction, @Nullable Object buf, int count, Datatype type) {
        require(direction);
        long own = unitsOf(count, type);
        announce(direction == Direction.READ ? "readOrdered" : "writeOrdered");
        long[] upToOwn = {own};
        comm.scan(upToOwn, 1, MPI.LONG, MPI.SUM);
        int last = comm.getSize() - 1;
        long[] start = {comm.getRank() == last ? changeShared(upToOwn[0], MPI.SUM) : 0};
        comm.bcast(start, 1, MPI.LONG, last);
        return at(direction, start[0] + upToOwn[0] - own, buf, count, type);
    }

    private synchronized void begin(Supplier<FileAccess> access) {
        if (begun != null) {
            throw comm.error(MPI.ERR_REQUEST, "an earlier Begin call on this file has had no End");
        }
        begun = access.get();
    }

    private synchronized Status end() {
        FileAccess access = begun;
        if (access == null) {
            throw comm.error(MPI.ERR_REQUEST, "there has been no Begin call on this file");
        }
        begun = null;
        return new Status(access, 0);
    }
}
