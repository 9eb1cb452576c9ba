/** One daemon on each host, and the tree that links them. */
@NullMarked
package jrun.launcher.cluster;

import org.jspecify.annotations.NullMarked;
