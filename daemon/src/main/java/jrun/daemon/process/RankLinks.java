package jrun.daemon.process;

import java.time.Duration;
import java.util.Map;
import jrun.net.InterfaceFilter;
import jrun.net.PortRange;

/**
 * The cluster's settings that also hold for the links that ranks make between themselves.
 *
 * @param ports those that the user has opened for jrun
 * @param loopbackOnly whether all of the job's "hosts" are in truth this machine
 */
public record RankLinks(
        PortRange ports,
        boolean loopbackOnly,
        InterfaceFilter interfaces,
        Duration connectTimeout,
        Duration heartbeatTimeout,
        boolean encrypt) {
    void addVariables(Map<String, String> variables) {
        variables.put("JRUN_HEARTBEAT_MILLIS", Long.toString(heartbeatTimeout.toMillis()));
        if (!ports.isAny()) {
            variables.put("JRUN_PORTS", ports.toString());
        }
        if (loopbackOnly) {
            variables.put("JRUN_LOOPBACK", "1");
        }
        if (encrypt) {
            variables.put("JRUN_ENCRYPT", "1");
        }
    }
}
