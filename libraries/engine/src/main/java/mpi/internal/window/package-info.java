/** One-sided communication: an origin's requests, and the service that applies them at their target. */
@NullMarked
package mpi.internal.window;

import org.jspecify.annotations.NullMarked;
