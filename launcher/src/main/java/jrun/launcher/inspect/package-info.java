/** Seeing inside running jobs: --ps and --stacks. */
@NullMarked
package jrun.launcher.inspect;

import org.jspecify.annotations.NullMarked;
