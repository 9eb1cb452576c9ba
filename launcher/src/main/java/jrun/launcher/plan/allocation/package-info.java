/** Finds the hosts and slots that a job may use: in options, in host files, or from a scheduler. */
@NullMarked
package jrun.launcher.plan.allocation;

import org.jspecify.annotations.NullMarked;
