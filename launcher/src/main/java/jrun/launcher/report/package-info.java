/** Saying what failed, where, why, and what to try. */
@NullMarked
package jrun.launcher.report;

import org.jspecify.annotations.NullMarked;
