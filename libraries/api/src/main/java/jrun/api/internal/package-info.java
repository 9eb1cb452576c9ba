/** What package {@code mpi} alone may use. It is internal: applications use {@code jrun.api}. */
@NullMarked
package jrun.api.internal;

import org.jspecify.annotations.NullMarked;
