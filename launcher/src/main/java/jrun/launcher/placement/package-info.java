/** Decides which rank runs where, and writes the job's description. */
@NullMarked
package jrun.launcher.placement;

import org.jspecify.annotations.NullMarked;
