/** What the user can ask of a runtime: a plain run, a pool, the doctor, and a look at running jobs. */
@NullMarked
package jrun.launcher.client;

import org.jspecify.annotations.NullMarked;
