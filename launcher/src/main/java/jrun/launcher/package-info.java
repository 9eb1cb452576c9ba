/** The jrun command. Its packages follow a job's life: cli, plan, cluster, runtime, and on top, report and client. */
@NullMarked
package jrun.launcher;

import org.jspecify.annotations.NullMarked;
