/** Starting a daemon on a host, over ssh or srun, and what it can tell its starter before it has a link. */
@NullMarked
package jrun.start;

import org.jspecify.annotations.NullMarked;
