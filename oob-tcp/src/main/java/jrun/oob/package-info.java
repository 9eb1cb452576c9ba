/** Authenticated links between named peers, over TCP. The only home of Netty, which no public signature shows. */
@NullMarked
package jrun.oob;

import org.jspecify.annotations.NullMarked;
