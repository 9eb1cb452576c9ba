/** Reading users' words, and writing lists and tables for them. */
@NullMarked
package jrun.launcher.text;

import org.jspecify.annotations.NullMarked;
