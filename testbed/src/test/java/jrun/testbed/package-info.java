/** System tests: they know jrun only as its users do, by its command line, its output and its exit status. */
@NullMarked
package jrun.testbed;

import org.jspecify.annotations.NullMarked;
