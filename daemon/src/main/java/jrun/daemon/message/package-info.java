/** What launcher and daemons say to each other over rml, and how it is written. */
@NullMarked
package jrun.daemon.message;

import org.jspecify.annotations.NullMarked;
