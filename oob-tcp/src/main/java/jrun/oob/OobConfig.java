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
 * @param heartbeatTimeout the silence after which a peer is lost
 */
public record OobConfig(
        int name,
        Secret secret,
        PortRange ports,
        boolean loopbackOnly,
        Duration connectTimeout,
        Duration dialTimeout,
        Duration heartbeatTimeout) {}
