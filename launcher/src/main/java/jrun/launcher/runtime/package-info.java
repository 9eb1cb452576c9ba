/** The one runtime: jobs are submitted to it at any time, wait in its queue for slots, and run on its cluster. */
@NullMarked
package jrun.launcher.runtime;

import org.jspecify.annotations.NullMarked;
