/**
 * PMIx, by which Open MPI reaches the job's store and fence. The protocol is libpmix's own affair, so the daemon starts
 * a helper process that hosts the ranks' libpmix as a server, relays their connections to it, and answers its calls.
 */
@NullMarked
package jrun.daemon.pmix;

import org.jspecify.annotations.NullMarked;
