/** The collective algorithms, each written once for blocking and non-blocking use. */
@NullMarked
package mpi.internal.collective;

import org.jspecify.annotations.NullMarked;
