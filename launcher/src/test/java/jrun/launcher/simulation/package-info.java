/**
 * The real launcher, rml and daemon logic on a virtual clock and network, with simulated logins, ranks and terminal.
 * All chance comes from one seed, which a failure prints and {@code -Djrun.seed=N} runs again.
 *
 * <p>Start at {@link jrun.launcher.simulation.Simulation}. Pipes, signals, sockets and ssh are only modelled here; the
 * system tests cover the real ones.
 */
package jrun.launcher.simulation;
