/** One job's life on one node, with no I/O of its own: ranks, their streams, and the ending. */
@NullMarked
package jrun.daemon.job;

import org.jspecify.annotations.NullMarked;
