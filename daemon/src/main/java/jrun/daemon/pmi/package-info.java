/** PMI-1, by which MPICH and its derivatives reach the job's store and fence. */
@NullMarked
package jrun.daemon.pmi;

import org.jspecify.annotations.NullMarked;
