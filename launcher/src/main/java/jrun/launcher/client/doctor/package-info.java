/** The examination of a cluster by --doctor. */
@NullMarked
package jrun.launcher.client.doctor;

import org.jspecify.annotations.NullMarked;
