/** The jrun command. Its packages follow a job's life: options, allocation, placement, start, job, report. */
@NullMarked
package jrun.launcher;

import org.jspecify.annotations.NullMarked;
