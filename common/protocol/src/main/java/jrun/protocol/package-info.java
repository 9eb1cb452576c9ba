/** What launcher and daemons say to each other over rml, and how it is written. */
@NullMarked
package jrun.protocol;

import org.jspecify.annotations.NullMarked;
