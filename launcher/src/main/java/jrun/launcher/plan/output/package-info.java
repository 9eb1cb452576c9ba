/** How ranks' output is shown: tags, timestamps and per-rank files. */
@NullMarked
package jrun.launcher.plan.output;

import org.jspecify.annotations.NullMarked;
