/** What a job is and what a node offers: the values that launcher and daemons exchange before any rank starts. */
@NullMarked
package jrun.protocol.spec;

import org.jspecify.annotations.NullMarked;
