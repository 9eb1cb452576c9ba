package jrun.launcher.report;

import java.util.List;
import java.util.Optional;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.runtime.job.CauseText;
import jrun.protocol.Progress;

/** The last words of a run: each cause once, with the hosts and ranks that share it folded. */
public final class ExitReport {

    private ExitReport() {}

    /** There must be a cause. */
    public static Outcome of(List<Cause> causes, StartContext context) {
        CauseText text = new CauseText();
        for (Cause cause : causes) {
            if (cause instanceof Cause.StartFailed failed) {
                StartReport.of(failed.daemons(), context).forEach(text::add);
            } else if (cause instanceof Cause.DaemonLost lost) {
                text.add(describe(lost, context.carrier()));
            } else if (cause instanceof Cause.InFamily member) {
                of(member.causes(), context).messages().forEach(each -> text.add(CauseText.inJob(member.job(), each)));
            } else {
                text.add(cause);
            }
        }
        List<String> messages = text.messages();
        if (causes.get(causes.size() - 1) instanceof Cause.AfterSlurmsTerm && !messages.isEmpty()) {
            messages.set(
                    0,
                    messages.get(0)
                            + "\n  Slurm had sent TERM, as it does for scancel, --signal and the job's time limit");
        }
        return new Outcome(causes.get(0).status(), Outcome.kindOf(causes.get(0)), messages);
    }

    private static String describe(Cause.DaemonLost lost, String carrier) {
        DaemonStatus daemon = lost.daemon();
        StringBuilder text = new StringBuilder(CauseText.headline(lost, carrier));
        Optional<String> lastWords = daemon.said(Progress.Kind.FAILED);
        if (lastWords.isPresent() && !lastWords.get().equals(lost.reason())) {
            text.append("\n  the daemon said: ").append(lastWords.get());
        } else if (!lost.reason().isEmpty() && daemon.said(Progress.Kind.EXIT).isPresent() && lastWords.isEmpty()) {
            text.append("\n  the daemon ended with ")
                    .append(CauseText.status(daemon.exitStatus().orElse(0)));
        }
        for (String line : daemon.words()) {
            text.append("\n  ").append(carrier).append(" said: ").append(line);
        }
        return text.toString();
    }
}
