/** How a daemon is started, and what it can tell the launcher before it has a link. */
@NullMarked
package jrun.daemon.boot;

import org.jspecify.annotations.NullMarked;
