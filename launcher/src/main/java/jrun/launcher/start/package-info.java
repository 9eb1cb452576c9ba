/** Starting a pool of daemons over ssh or srun, and linking them into a tree. */
@NullMarked
package jrun.launcher.start;

import org.jspecify.annotations.NullMarked;
