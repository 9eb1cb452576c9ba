/** Finding a program, and saying why it cannot be run. */
@NullMarked
package jrun.os.exec;

import org.jspecify.annotations.NullMarked;
