/** Routed messaging: tagged messages between named endpoints, relayed along a tree of links. */
@NullMarked
package jrun.rml;

import org.jspecify.annotations.NullMarked;
