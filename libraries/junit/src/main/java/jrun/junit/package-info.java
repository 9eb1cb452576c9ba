/** Runs a JUnit 5 test on several MPI ranks. */
@NullMarked
package jrun.junit;

import org.jspecify.annotations.NullMarked;
