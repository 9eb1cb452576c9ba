/** What lies behind package {@code mpi}. From the bottom up: data, link, connect, engine, collective. */
@NullMarked
package mpi.internal;

import org.jspecify.annotations.NullMarked;
