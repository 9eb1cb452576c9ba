/** The socket by which a running launcher is reached from another jrun of the same user. */
@NullMarked
package jrun.launcher.control;

import org.jspecify.annotations.NullMarked;
