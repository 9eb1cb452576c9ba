/** Hosts that start jrun by themselves, and meet to make one job. */
@NullMarked
package jrun.launcher.rendezvous;

import org.jspecify.annotations.NullMarked;
