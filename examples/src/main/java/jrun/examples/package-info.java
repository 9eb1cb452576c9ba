/** Short parallel programs to read and run. */
@NullMarked
package jrun.examples;

import org.jspecify.annotations.NullMarked;
