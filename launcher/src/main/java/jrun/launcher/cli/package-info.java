/** Reads the command line, the settings' variables and their file into one checked command. */
@NullMarked
package jrun.launcher.cli;

import org.jspecify.annotations.NullMarked;
