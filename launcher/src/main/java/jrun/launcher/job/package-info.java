/** Running one job on a pool: the launcher's side of its life, its streams and its fences. */
@NullMarked
package jrun.launcher.job;

import org.jspecify.annotations.NullMarked;
