/** What programs for MPJ Express name in order to pack data. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
