/** Links that outlive their connections: counted messages, kept until acknowledged, and sent again on the next one. */
@NullMarked
package jrun.rml.link;

import org.jspecify.annotations.NullMarked;
