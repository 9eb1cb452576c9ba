/** The process that hosts libpmix for one job on one node, and what it and the daemon say. The only home of JNA. */
@NullMarked
package jrun.daemon.pmix.helper;

import org.jspecify.annotations.NullMarked;
