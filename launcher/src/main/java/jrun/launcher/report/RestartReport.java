package jrun.launcher.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jrun.launcher.console.Event;
import jrun.launcher.console.Terminal;
import jrun.launcher.plan.CommandPlan;
import jrun.launcher.plan.Placement;
import jrun.launcher.runtime.Restart;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.text.Folding;
import jrun.launcher.text.Text;
import jrun.start.StartMethod;

/** Tells of what a job outlives: a line and an event for each restart, and a word on a host that it can spare. */
public final class RestartReport implements Restart.Listener {
    private final Terminal terminal;
    private final StartContext context;

    public RestartReport(CommandPlan plan, Terminal terminal) {
        this.terminal = terminal;
        this.context = new StartContext(plan.plan().startMethod(), plan.settings(), List.of(), Optional.empty());
    }

    @Override
    public void onRestart(Restart restart, Placement next) {
        List<Cause> causes = restart.causes().stream()
                .map(cause -> cause instanceof Cause.Told told ? told.cause() : cause)
                .toList();
        Outcome failure = ExitReport.of(causes, context);
        terminal.say("restart " + restart.count() + " of " + context.settings().maxRestarts()
                + changes(restart.failed(), next) + ": " + inShort(causes.get(0), failure));
        // With --keep-going, what ended the attempt may have come long after its first failure.
        List<String> untold = ExitReport.of(restart.causes(), context).messages();
        untold.stream()
                .filter(message -> !message.equals(failure.messages().get(0)))
                .forEach(terminal::say);
        terminal.record(new Event.Restarting(restart.count(), failure.status(), failure.cause(), failure.messages()));
    }

    public void onSpareLost(Cause.DaemonLost loss) {
        terminal.say(inShort(loss, ExitReport.of(List.of(loss), context)) + "; the job has no ranks there");
    }

    public void onReserveFailed(Cause.StartFailed failure) {
        for (String message : ExitReport.of(List.of(failure), context).messages()) {
            terminal.say(message
                    + (context.method() == StartMethod.RENDEZVOUS
                            ? "\n  the job does without "
                            : "\n  spawned jobs do without ")
                    + (failure.daemons().size() == 1 ? "this host" : "these hosts"));
        }
    }

    private static String changes(Placement failed, Placement next) {
        List<String> lost = new ArrayList<>(failed.hostsWithRanks());
        lost.removeAll(next.spec().hosts());
        return (next.size() == failed.size() ? "" : ", with " + Text.count(next.size(), "rank"))
                + (lost.isEmpty() ? "" : ", without " + Folding.hosts(lost));
    }

    /** What ssh said of a loss is left to the event. The further lines of other causes, such as stacks, are kept. */
    private static String inShort(Cause first, Outcome outcome) {
        String message = outcome.messages().get(0);
        return first instanceof Cause.DaemonLost ? message.lines().findFirst().orElseThrow() : message;
    }
}
