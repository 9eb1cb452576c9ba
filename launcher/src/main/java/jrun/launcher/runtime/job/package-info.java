/** Running one job on a cluster: the launcher's side of its life, its streams and its fences. */
@NullMarked
package jrun.launcher.runtime.job;

import org.jspecify.annotations.NullMarked;
