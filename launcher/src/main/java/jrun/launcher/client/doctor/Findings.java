package jrun.launcher.client.doctor;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.text.JsonWords;
import jrun.net.Attempt;

/**
 * What {@code --doctor} found. This is also its JSON, which scripts rely on: fields may be added, but never changed.
 *
 * @param ok whether a job could run
 * @param addresses the launcher's, with their ports
 * @param advice the options that this cluster needs or would gain from, each with its reason
 */
record Findings(
        boolean ok,
        String launcher,
        String directory,
        List<String> addresses,
        List<HostFindings> hosts,
        List<NodeLink> nodeLinks,
        List<String> advice) {

    /** What a host did not get far enough to tell is null. The launcher's own host has no login and no call-back. */
    record HostFindings(
            String host,
            boolean ok,
            String stage,
            Optional<Long> loginMillis,
            Optional<String> javaVersion,
            List<String> interfaces,
            Optional<Boolean> directoryVisible,
            Optional<String> openFileLimit,
            Optional<List<GpuFindings>> gpus,
            List<Reach> attempts,
            Optional<String> problem) {}

    /** @param cpus the hardware threads near it; empty if that is unknown */
    record GpuFindings(String name, String cpus) {}

    /** One address, as one host found it. */
    record Reach(String address, String source, String outcome, long micros, String detail) {
        static Reach of(Attempt attempt) {
            return new Reach(
                    attempt.target(),
                    attempt.source(),
                    JsonWords.of(attempt.outcome()),
                    attempt.elapsed().toNanos() / 1000,
                    attempt.detail());
        }

        boolean connected() {
            return outcome.equals(JsonWords.of(Attempt.Outcome.CONNECTED));
        }

        boolean losesLargePackets() {
            return outcome.equals(JsonWords.of(Attempt.Outcome.LARGE_PACKETS_LOST));
        }

        String describeOutcome() {
            return Attempt.Outcome.valueOf(outcome.toUpperCase(Locale.ROOT)).describe();
        }
    }

    record NodeLink(String from, String to, boolean ok, List<Reach> attempts) {
        static NodeLink of(DaemonStatus from, DaemonStatus to, List<Attempt> attempts) {
            List<Reach> reaches = attempts.stream().map(Reach::of).toList();
            return new NodeLink(
                    from.host().name(), to.host().name(), reaches.stream().anyMatch(Reach::connected), reaches);
        }
    }
}
