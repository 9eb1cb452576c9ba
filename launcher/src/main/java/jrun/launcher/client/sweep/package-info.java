/** {@code jrun --sweep}: one job for each line of a file, with no process of their own in the launcher. */
@NullMarked
package jrun.launcher.client.sweep;

import org.jspecify.annotations.NullMarked;
