/** Point-to-point messages: matching, the eager and rendezvous protocols, progress and waiting. */
@NullMarked
package mpi.internal.engine;

import org.jspecify.annotations.NullMarked;
