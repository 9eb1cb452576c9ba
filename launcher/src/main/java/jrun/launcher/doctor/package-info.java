/** The examination of a cluster by --doctor. */
@NullMarked
package jrun.launcher.doctor;

import org.jspecify.annotations.NullMarked;
