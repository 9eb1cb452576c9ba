package mpi.io;

import mpi.Comm;
import mpi.Info;
import mpi.MPIException;
import mpi.ParallelFile;
import org.jspecify.annotations.Nullable;

/** A file that the ranks of a communicator have opened together. {@link ParallelFile} has its calls. */
public final class File extends ParallelFile {
    /**
     * Opens the file at all ranks, or at none. Collective.
     *
     * @param amode such as {@code MPI.MODE_CREATE | MPI.MODE_RDWR}
     */
    public File(Comm comm, String filename, int amode) throws MPIException {
        super(comm, filename, amode, null);
    }

    /** The same, with an Info. */
    public File(Comm comm, String filename, int amode, @Nullable Info info) throws MPIException {
        super(comm, filename, amode, info);
    }
}
