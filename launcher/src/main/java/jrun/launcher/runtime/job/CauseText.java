package jrun.launcher.runtime.job;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.text.Folding;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.Progress;
import jrun.protocol.RankExit;

/** Causes in words: each once, with the hosts and ranks that share it folded. */
public final class CauseText {
    private final Map<String, Subjects> subjectsByText = new LinkedHashMap<>();

    /** For causes other than daemons that did not start. */
    public static List<String> of(List<Cause> causes) {
        CauseText text = new CauseText();
        causes.forEach(text::add);
        return text.messages();
    }

    public List<String> messages() {
        List<String> messages = new ArrayList<>();
        subjectsByText.forEach((text, subjects) -> messages.add(subjects.describe() + text));
        return messages;
    }

    public void add(String message) {
        about(message);
    }

    public void add(Cause cause) {
        if (cause instanceof Cause.RankFailed failed) {
            about(describe(failed.exit())).add(failed.exit().rank(), failed.host());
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
        } else if (cause instanceof Cause.Idle idle) {
            about("no rank has printed anything for " + Folding.duration(idle.limit()) + " (--idle-timeout)"
                    + idle.situation());
        } else if (cause instanceof Cause.InFamily member) {
            of(member.causes()).forEach(message -> about(inJob(member.job(), message)));
        } else if (cause instanceof Cause.DaemonLost lost) {
            about(headline(lost, "what had started it"));
        } else if (cause instanceof Cause.WithAnother other) {
            if (!other.text().isEmpty()) {
                about(other.text());
            }
        } else if (!(cause instanceof Cause.CommandFailed
                || cause instanceof Cause.AfterSlurmsTerm
                || cause instanceof Cause.Told)) {
            throw new IllegalArgumentException("no words for " + cause.getClass());
        }
    }

    public static String inJob(int job, String message) {
        return "job " + job + ": " + message;
    }

    private Subjects about(String text) {
        return subjectsByText.computeIfAbsent(text, key -> new Subjects());
    }

    private static String describe(RankExit exit) {
        return switch (exit.manner()) {
            case COULD_NOT_START, NEVER_STARTED -> " could not start: " + exit.detail();
            case OUT_OF_MEMORY ->
                " ended with status " + exit.status() + " (KILL), probably by the out-of-memory killer;"
                        + " ask for more memory, or run fewer ranks per host";
            case EXITED -> exit.detail().isEmpty() ? " exited with " + status(exit.status()) : " " + exit.detail();
        };
    }

    /** The first line about a loss. The carrier is what had started the daemon. */
    public static String headline(Cause.DaemonLost lost, String carrier) {
        DaemonStatus daemon = lost.daemon();
        String ending = (daemon.said(Progress.Kind.EXIT).isPresent() ? "it" : carrier) + " ended with "
                + status(daemon.exitStatus().orElse(0));
        return "lost the daemon on " + daemon.host().name()
                + (lost.ranks().isEmpty() ? "" : " (" + Folding.ranks(lost.ranks()) + ")")
                + ": " + (lost.reason().isEmpty() ? ending : lost.reason());
    }

    /** The JVM cannot tell death by a signal from an exit with the status that a shell would give it. */
    public static String status(int status) {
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
