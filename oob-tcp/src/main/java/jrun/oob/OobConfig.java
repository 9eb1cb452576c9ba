package jrun.oob;

import java.time.Duration;
import jrun.net.PortRange;
import jrun.net.Secret;

/**
 * The settings of one endpoint.
 *
 * @param loopbackOnly whether to listen on 127.0.0.1 alone
 * @param connectTimeout for one attempt at one address, handshake included
 * @param dialTimeout for a whole dial, in which a busy peer is tried again
 * @param encrypt whether connections are TLS from the end of the handshake on
 */
public record OobConfig(
        int name,
        Secret secret,
        PortRange ports,
        boolean loopbackOnly,
        Duration connectTimeout,
        Duration dialTimeout,
        LinkTiming timing,
        boolean encrypt) {}
