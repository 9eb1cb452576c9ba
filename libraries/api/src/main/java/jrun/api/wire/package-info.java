/** The protocol between a Java rank and the daemon of its node. It is internal: applications use {@code jrun.api}. */
@NullMarked
package jrun.api.wire;

import org.jspecify.annotations.NullMarked;
