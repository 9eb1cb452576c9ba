/** Finding, dialing and authenticating other ranks, on first use. */
@NullMarked
package mpi.internal.connect;

import org.jspecify.annotations.NullMarked;
