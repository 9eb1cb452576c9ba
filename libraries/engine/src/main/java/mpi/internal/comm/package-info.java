/** A rank's use of MPI, and the making of communicators: within a job, between jobs, and after a death. */
@NullMarked
package mpi.internal.comm;

import org.jspecify.annotations.NullMarked;
