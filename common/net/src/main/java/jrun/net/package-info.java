/**
 * How one named process finds and trusts another: interface choice, contact URIs, and the address race and the
 * handshake as state machines with no I/O. Nothing here logs or touches DNS.
 */
@NullMarked
package jrun.net;

import org.jspecify.annotations.NullMarked;
