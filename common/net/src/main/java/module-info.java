/** Interface choice, contact URIs, and the address race and handshake as state machines. */
module jrun.net {
    requires static org.jspecify;

    exports jrun.net;
}
