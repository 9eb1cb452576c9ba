/** The launcher's own stdin, stdout and stderr, none of which may ever block its event loop. */
@NullMarked
package jrun.launcher.console;

import org.jspecify.annotations.NullMarked;
