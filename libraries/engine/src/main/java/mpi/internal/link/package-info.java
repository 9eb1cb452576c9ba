/** Frames between two ranks, through shared memory or a socket. */
@NullMarked
package mpi.internal.link;

import org.jspecify.annotations.NullMarked;
