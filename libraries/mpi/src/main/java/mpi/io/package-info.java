/** MPI's {@link mpi.io.File}, apart from package {@code mpi} so that it does not clash with {@code java.io.File}. */
@NullMarked
package mpi.io;

import org.jspecify.annotations.NullMarked;
