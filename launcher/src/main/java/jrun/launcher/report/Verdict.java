package jrun.launcher.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.daemon.ExitStatus;
import jrun.daemon.boot.Progress;
import jrun.daemon.message.RankExit;
import jrun.daemon.os.Signal;
import jrun.launcher.job.Cause;
import jrun.launcher.start.Enlistment;

/** The last words of a run: each cause once, with the hosts and ranks that share it folded. */
public final class Verdict {
    private final Map<String, Subjects> subjectsByStory = new LinkedHashMap<>();

    private Verdict() {}

    /** There must be a cause. */
    public static Outcome of(List<Cause> causes, StartContext context) {
        Verdict verdict = new Verdict();
        for (Cause cause : causes) {
            if (cause instanceof Cause.StartFailed failed) {
                StartReport.of(failed.daemons(), context).forEach(verdict::about);
            } else if (cause instanceof Cause.DaemonLost lost) {
                verdict.about(story(lost, context.carrier()));
            } else {
                verdict.add(cause);
            }
        }
        List<String> messages = verdict.messages();
        if (causes.get(causes.size() - 1) instanceof Cause.AfterSlurmsTerm && !messages.isEmpty()) {
            messages.set(
                    0,
                    messages.get(0)
                            + "\n  Slurm had sent TERM, as it does for scancel, --signal and the job's time limit");
        }
        return new Outcome(causes.get(0).status(), Outcome.kindOf(causes.get(0)), messages);
    }

    /** For causes that have nothing to do with daemons. */
    public static List<String> ofRanks(List<Cause> causes) {
        Verdict verdict = new Verdict();
        causes.forEach(verdict::add);
        return verdict.messages();
    }

    private List<String> messages() {
        List<String> messages = new ArrayList<>();
        subjectsByStory.forEach((story, subjects) -> messages.add(subjects.describe() + story));
        return messages;
    }

    private void add(Cause cause) {
        if (cause instanceof Cause.RankFailed failed) {
            about(story(failed.exit())).add(failed.exit().rank(), failed.host());
        } else if (cause instanceof Cause.Aborted abort) {
            String reason =
                    abort.reason().isBlank() ? "" : ": " + abort.reason().strip();
            about(" aborted the job with status " + abort.code() + reason).add(abort.rank(), abort.host());
        } else if (cause instanceof Cause.Problem problem && !problem.host().isEmpty()) {
            about(": " + problem.text()).hosts.add(problem.host());
        } else if (cause instanceof Cause.Problem problem) {
            about(problem.text());
        } else if (cause instanceof Cause.Interrupted interrupted) {
            about("interrupted by " + interrupted.signal() + interrupted.situation());
        } else if (cause instanceof Cause.TimeLimit limit) {
            about("the time limit of " + Folding.duration(limit.limit()) + " (--timeout) has passed"
                    + limit.situation());
        }
    }

    private Subjects about(String story) {
        return subjectsByStory.computeIfAbsent(story, key -> new Subjects());
    }

    private static String story(RankExit exit) {
        return switch (exit.manner()) {
            case COULD_NOT_START, NEVER_STARTED -> " could not start: " + exit.detail();
            case OUT_OF_MEMORY ->
                " ended with status " + exit.status() + " (KILL), probably by the out-of-memory killer;"
                        + " ask for more memory, or run fewer ranks per host";
            case EXITED -> exit.detail().isEmpty() ? " exited with " + status(exit.status()) : " " + exit.detail();
        };
    }

    private static String story(Cause.DaemonLost lost, String carrier) {
        Enlistment daemon = lost.daemon();
        StringBuilder text =
                new StringBuilder("lost the daemon on " + daemon.host().name());
        if (!lost.ranks().isEmpty()) {
            text.append(" (").append(Folding.ranks(lost.ranks())).append(')');
        }
        int status = daemon.exitStatus().orElse(0);
        text.append(": ")
                .append(
                        lost.reason().isEmpty()
                                ? (daemon.said(Progress.Kind.EXIT).isPresent() ? "it" : carrier) + " ended with "
                                        + status(status)
                                : lost.reason());
        Optional<String> lastWords = daemon.said(Progress.Kind.FAILED);
        if (lastWords.isPresent() && !lastWords.get().equals(lost.reason())) {
            text.append("\n  the daemon said: ").append(lastWords.get());
        } else if (!lost.reason().isEmpty() && daemon.said(Progress.Kind.EXIT).isPresent() && lastWords.isEmpty()) {
            text.append("\n  the daemon ended with ").append(status(status));
        }
        for (String line : daemon.words()) {
            text.append("\n  ").append(carrier).append(" said: ").append(line);
        }
        return text.toString();
    }

    /** The JVM cannot tell death by a signal from an exit with the status that a shell would give it. */
    static String status(int status) {
        return "status " + status
                + Signal.numbered(status - ExitStatus.SIGNAL_BASE)
                        .map(signal -> " (probably " + signal + ")")
                        .orElse("");
    }

    private static final class Subjects {
        private final List<Integer> ranks = new ArrayList<>();
        private final List<String> hosts = new ArrayList<>();

        void add(int rank, String host) {
            ranks.add(rank);
            hosts.add(host);
        }

        String describe() {
            return (ranks.isEmpty() ? "" : Folding.ranks(ranks) + " on ") + Folding.hosts(hosts);
        }
    }
}
