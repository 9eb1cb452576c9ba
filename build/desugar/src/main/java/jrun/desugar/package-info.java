/**
 * Links lambdas when jrun is built. A JVM would do it at each one's first use, in interpreted code, and a launch uses
 * some three hundred of them, most only once. Nothing in jrun depends on this step but its speed.
 */
@NullMarked
package jrun.desugar;

import org.jspecify.annotations.NullMarked;
