/** A superclass of MPJ Express's {@code MPIException}. */
@NullMarked
package xdev;

import org.jspecify.annotations.NullMarked;
