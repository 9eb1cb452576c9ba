/** Turns a job's description into each rank's command line, environment, directory and CPUs on this node. */
@NullMarked
package jrun.daemon.command;

import org.jspecify.annotations.NullMarked;
