/** Looking at a node's running ranks: what they use, and where their Java threads are. */
@NullMarked
package jrun.daemon.inspect;

import org.jspecify.annotations.NullMarked;
