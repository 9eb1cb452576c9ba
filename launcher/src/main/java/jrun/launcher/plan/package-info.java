/** Decides which rank runs where, and writes the job's description. */
@NullMarked
package jrun.launcher.plan;

import org.jspecify.annotations.NullMarked;
