/** Seeing inside running jobs: --ps and --stacks. */
@NullMarked
package jrun.launcher.client.inspect;

import org.jspecify.annotations.NullMarked;
