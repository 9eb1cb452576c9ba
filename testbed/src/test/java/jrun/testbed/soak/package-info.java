/** The soak: many jobs, each struck by a random fault at a random moment. */
@NullMarked
package jrun.testbed.soak;

import org.jspecify.annotations.NullMarked;
