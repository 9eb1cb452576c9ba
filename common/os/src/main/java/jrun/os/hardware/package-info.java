/** A node's processors and memory. */
@NullMarked
package jrun.os.hardware;

import org.jspecify.annotations.NullMarked;
