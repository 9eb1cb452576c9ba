/** Records as JSON. */
@NullMarked
package jrun.protocol.json;

import org.jspecify.annotations.NullMarked;
