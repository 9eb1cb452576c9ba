/** Many jobs on one pool of daemons: the pool's side, and the side of each jrun that submits. */
@NullMarked
package jrun.launcher.client.pool;

import org.jspecify.annotations.NullMarked;
