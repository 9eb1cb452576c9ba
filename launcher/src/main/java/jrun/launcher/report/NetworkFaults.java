package jrun.launcher.report;

import java.util.EnumMap;
import java.util.Map;
import jrun.daemon.boot.Progress;
import jrun.launcher.start.Enlistment;
import jrun.net.Attempt;
import jrun.net.Attempt.Outcome;

/** Explains a daemon that dialed in vain, by the attempt that says most about the path that should have worked. */
final class NetworkFaults {
    private static final String OPEN_PORTS = "--oob-ports with a range that the firewall leaves open";

    private NetworkFaults() {}

    static Diagnosis diagnose(Enlistment daemon, StartContext context) {
        Map<Outcome, Attempt> seen = new EnumMap<>(Outcome.class);
        for (Attempt attempt : daemon.attempts()) {
            // An address that the node has itself, such as a twin docker0, says nothing about the way to the launcher.
            if (!isOwn(attempt, daemon) || daemon.attempts().size() == 1) {
                seen.putIfAbsent(attempt.outcome(), attempt);
            }
        }
        String tunnel = context.couldTunnel() ? "--oob-tunnel, which needs no way in to this host; or " : "";
        String filter = context.settings().oobInclude().isEmpty()
                        && context.settings().oobExclude().isEmpty()
                ? ""
                : "dropping --oob-include and --oob-exclude, which may hide the right interface; or ";
        Attempt mismatch = seen.get(Outcome.VERSION_MISMATCH);
        Attempt stranger = seen.get(Outcome.WRONG_PEER);
        if (mismatch != null) {
            return new Diagnosis(
                    "version mismatch", mismatch.detail(), "install the same version of jrun on all hosts");
        } else if (seen.containsKey(Outcome.SILENT) || seen.containsKey(Outcome.CLOSED)) {
            return new Diagnosis(
                    "the handshake timed out",
                    "something accepts the connection and does not answer: a proxy, or a link that drops large packets",
                    filter + tunnel + "--oob-advertise with an address that leads to this host");
        } else if (stranger != null) {
            return new Diagnosis(
                    "wrong peer",
                    "on the host's network, the launcher's address belongs to someone else (" + stranger.detail() + ")",
                    filter + tunnel + "--oob-advertise with an address that leads to this host");
        } else if (seen.containsKey(Outcome.REFUSED)) {
            return new Diagnosis(
                    "the call-back was refused",
                    "a firewall rejects connections to the launcher's port",
                    filter + tunnel + OPEN_PORTS);
        } else if (seen.containsKey(Outcome.TIMED_OUT) || daemon.timedOut()) {
            return new Diagnosis(
                    "the call-back timed out",
                    "a firewall drops packets to the launcher, or the launcher is behind NAT",
                    filter + tunnel + OPEN_PORTS + "; or behind NAT, --oob-advertise with the outside address");
        } else if (seen.containsKey(Outcome.NO_ROUTE)
                || (seen.isEmpty() && !daemon.attempts().isEmpty())) {
            return new Diagnosis(
                    "no route to the launcher",
                    "the host shares no network with the launcher",
                    filter + tunnel + "--oob-advertise with an address of this host that it can reach");
        }
        return new Diagnosis(
                "it ended while calling back",
                daemon.said(Progress.Kind.FAILED)
                        .orElse("it ended with "
                                + Verdict.status(daemon.exitStatus().orElse(0))),
                "--trace all, which shows each step");
    }

    private static boolean isOwn(Attempt attempt, Enlistment daemon) {
        String address = attempt.target().replaceAll("^\\[|]?:\\d+$", "");
        return daemon.interfaces().stream().anyMatch(own -> own.contains(" " + address + "/"));
    }
}
