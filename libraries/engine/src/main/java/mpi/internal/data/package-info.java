/** Arrays and buffers as streams of bytes: datatype layouts, copying, and the arithmetic of reductions. */
@NullMarked
package mpi.internal.data;

import org.jspecify.annotations.NullMarked;
