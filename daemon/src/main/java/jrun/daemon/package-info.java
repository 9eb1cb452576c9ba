/** The daemon of a node: it calls the launcher back, takes its place in the tree, and runs jobs. */
@NullMarked
package jrun.daemon;

import org.jspecify.annotations.NullMarked;
