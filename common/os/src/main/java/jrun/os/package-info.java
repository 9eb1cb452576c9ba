/** The places where the JVM fights a process launcher: bytes, signals and the system's own programs. */
@NullMarked
package jrun.os;

import org.jspecify.annotations.NullMarked;
