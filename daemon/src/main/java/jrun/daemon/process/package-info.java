/** Real processes on a Linux node: starting, watching, signalling and sweeping up. */
@NullMarked
package jrun.daemon.process;

import org.jspecify.annotations.NullMarked;
