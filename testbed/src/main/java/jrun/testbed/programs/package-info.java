/** The small programs that system tests run as ranks, or beside a job: {@code programs.jar CLASS [ARGUMENTS]}. */
@NullMarked
package jrun.testbed.programs;

import org.jspecify.annotations.NullMarked;
