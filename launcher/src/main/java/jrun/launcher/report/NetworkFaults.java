package jrun.launcher.report;

import java.net.InetAddress;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.runtime.job.CauseText;
import jrun.net.Addresses;
import jrun.net.Attempt;
import jrun.net.Attempt.Outcome;
import jrun.protocol.Progress;

/** Explains a daemon that dialed in vain, by the attempt that says most about the path that should have worked. */
final class NetworkFaults {
    private static final String OPEN_PORTS = "--oob-ports with a range that the firewall leaves open";
    private static final String ADVERTISE = "--oob-advertise with an address that leads to this host";

    private NetworkFaults() {}

    static Diagnosis diagnose(DaemonStatus daemon, StartContext context) {
        if (context.acceptFailure().isPresent()) {
            return new Diagnosis(
                    "the launcher could not take its call",
                    "the launcher " + context.acceptFailure().get(),
                    "a higher ulimit -n where jrun runs");
        }
        Map<Outcome, Attempt> seen = outcomes(daemon, context);
        String filters = context.settings().interfaceFilters();
        String hidden = filters.isEmpty() ? "" : filters + " hides the interface that the host can reach, or ";
        String first = (filters.isEmpty() ? "" : "dropping or changing " + filters + "; or ")
                + (context.couldTunnel() ? "--oob-tunnel, which needs no way in to this host; or " : "");
        Attempt mismatch = seen.get(Outcome.VERSION_MISMATCH);
        Attempt stranger = seen.get(Outcome.WRONG_PEER);
        if (seen.containsKey(Outcome.LARGE_PACKETS_LOST)) {
            return new Diagnosis(
                    "large packets are lost",
                    "something on the way has a smaller MTU than the hosts, and does not say so",
                    "the same MTU on the hosts and all between them; or " + first + ADVERTISE);
        } else if (mismatch != null) {
            return new Diagnosis(
                    "version mismatch", mismatch.detail(), "install the same version of jrun on all hosts");
        } else if (seen.containsKey(Outcome.SILENT) || seen.containsKey(Outcome.CLOSED)) {
            return new Diagnosis(
                    "the handshake timed out",
                    "something accepts the connection and does not answer: a proxy, or a link that drops large packets",
                    first + ADVERTISE);
        } else if (stranger != null) {
            return new Diagnosis(
                    "wrong peer",
                    "on the host's network, the launcher's address belongs to someone else (" + stranger.detail() + ")",
                    first + ADVERTISE);
        } else if (seen.containsKey(Outcome.REFUSED)) {
            return new Diagnosis(
                    "the call-back was refused",
                    hidden + "a firewall rejects connections to the launcher's port",
                    first + OPEN_PORTS);
        } else if (seen.containsKey(Outcome.TIMED_OUT) || daemon.timedOut()) {
            return new Diagnosis(
                    "the call-back timed out",
                    hidden + "a firewall drops packets to the launcher, or the launcher is behind NAT",
                    first + OPEN_PORTS + "; or behind NAT, --oob-advertise with the outside address");
        } else if (seen.containsKey(Outcome.NO_ROUTE)) {
            return new Diagnosis(
                    "no route to the launcher",
                    hidden + "the host shares no network with the launcher",
                    first + "--oob-advertise with an address of this host that it can reach");
        } else if (seen.isEmpty() && !daemon.attempts().isEmpty()) {
            return new Diagnosis(
                    "no address leads to the launcher",
                    (filters.isEmpty() ? "the launcher has" : filters + " leaves the launcher")
                            + " only addresses that, on the host, are the host's own",
                    first + ADVERTISE);
        }
        return new Diagnosis(
                "it ended while calling back",
                daemon.said(Progress.Kind.FAILED)
                        .orElse("it ended with "
                                + CauseText.status(daemon.exitStatus().orElse(0))),
                "--trace all, which shows each step");
    }

    /**
     * An address that the node has itself, such as loopback or a twin docker0, says nothing about the way to the
     * launcher. Whoever answered at the only address there was is still worth naming.
     */
    private static Map<Outcome, Attempt> outcomes(DaemonStatus daemon, StartContext context) {
        Map<Outcome, Attempt> seen = new EnumMap<>(Outcome.class);
        List<Attempt> attempts = daemon.attempts();
        boolean onlyAnswer = attempts.size() == 1 && daemon.stage() == DaemonStatus.Stage.HANDSHAKE;
        for (Attempt attempt : attempts) {
            if (onlyAnswer || context.dialsLoopback() || !isOwn(attempt, daemon)) {
                seen.putIfAbsent(attempt.outcome(), attempt);
            }
        }
        return seen;
    }

    private static boolean isOwn(Attempt attempt, DaemonStatus daemon) {
        String address = attempt.target().replaceAll("^\\[|]?:\\d+$", "");
        return Addresses.parseLiteral(address)
                        .filter(InetAddress::isLoopbackAddress)
                        .isPresent()
                || daemon.interfaces().stream().anyMatch(own -> own.contains(" " + address + "/"));
    }
}
