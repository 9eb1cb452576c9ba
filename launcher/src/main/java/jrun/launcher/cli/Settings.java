package jrun.launcher.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import jrun.net.PortRange;
import jrun.protocol.spec.Framework;

/**
 * How jrun itself works, as against what it runs.
 *
 * @param oobAdvertise each a name or an address, perhaps with a port
 * @param trace some of {@code oob}, {@code rml} and {@code launch}
 * @param launchAgent the command to use in place of ssh
 * @param agentArguments for ssh or the agent, before the host
 * @param measuresRanks whether anybody wants to know what each rank has used
 */
public record Settings(
        List<String> oobInclude,
        List<String> oobExclude,
        PortRange oobPorts,
        List<String> oobAdvertise,
        boolean oobTunnel,
        Duration connectTimeout,
        Duration callbackTimeout,
        Duration heartbeatTimeout,
        Duration killGrace,
        int radix,
        Set<String> trace,
        Optional<String> java,
        Optional<List<String>> launchAgent,
        List<String> agentArguments,
        List<String> srunArguments,
        int concurrentLogins,
        Optional<Duration> timeout,
        boolean keepGoing,
        Duration stallNotice,
        boolean encrypt,
        Optional<Duration> idleTimeout,
        int maxRestarts,
        boolean ulfm,
        boolean mpiCheck,
        Optional<Framework> framework,
        boolean measuresRanks,
        Duration waitForHosts,
        Optional<Rendezvous> rendezvous,
        boolean treeLaunch) {

    /**
     * Where hosts that start jrun by themselves meet.
     *
     * @param host a name or an address, with no brackets
     */
    public record Rendezvous(String host, int port, int nodes, String secretFile) {
        /** As the user would type it. */
        public String place() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    /** For messages: the options that choose interfaces, or nothing if there are none. */
    public String interfaceFilters() {
        StringJoiner filters = new StringJoiner(" with ");
        if (!oobInclude.isEmpty()) {
            filters.add("--oob-include " + String.join(",", oobInclude));
        }
        if (!oobExclude.isEmpty()) {
            filters.add("--oob-exclude " + String.join(",", oobExclude));
        }
        return filters.toString();
    }

    /** ssh or the agent, with the user's arguments. */
    public List<String> loginAgent() {
        List<String> words = new ArrayList<>(launchAgent.orElse(List.of("ssh")));
        words.addAll(agentArguments);
        return words;
    }
}
