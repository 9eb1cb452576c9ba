/** A rank's view of its job: who it is, wire-up with the other ranks, and messages. Start at {@link jrun.api.Job}. */
@NullMarked
package jrun.api;

import org.jspecify.annotations.NullMarked;
