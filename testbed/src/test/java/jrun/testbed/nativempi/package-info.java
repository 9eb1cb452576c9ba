/** Unmodified programs of real MPI libraries, under jrun. */
package jrun.testbed.nativempi;
