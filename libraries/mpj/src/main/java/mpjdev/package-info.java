/** A superclass of MPJ Express's {@code MPIException}. */
@NullMarked
package mpjdev;

import org.jspecify.annotations.NullMarked;
