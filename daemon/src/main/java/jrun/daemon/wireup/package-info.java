/** How ranks find each other: one store and one fence, and the front ends that serve them. */
@NullMarked
package jrun.daemon.wireup;

import org.jspecify.annotations.NullMarked;
