/**
 * What system tests stand on: it runs the built jrun on this machine or in the sealed cluster, and afterwards checks
 * that nothing was left behind. Start at {@link jrun.testbed.harness.Testbed}.
 */
@NullMarked
package jrun.testbed.harness;

import org.jspecify.annotations.NullMarked;
