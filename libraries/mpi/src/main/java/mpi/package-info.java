/**
 * MPI in plain Java, source-compatible with the Java bindings of Open MPI 4.1. Start at {@link mpi.MPI} and {@link
 * mpi.Comm}.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
