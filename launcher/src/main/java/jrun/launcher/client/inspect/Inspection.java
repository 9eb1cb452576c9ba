package jrun.launcher.client.inspect;

import java.util.ArrayList;
import java.util.List;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.UsageException;
import jrun.launcher.control.Activity;
import jrun.launcher.runtime.Family;
import jrun.launcher.runtime.job.Deadlock;
import jrun.launcher.runtime.job.Stacks;
import jrun.launcher.text.Folding;
import jrun.launcher.text.Table;
import jrun.protocol.json.Json;

/** The commands that look at running jobs. Each returns its listing. */
public final class Inspection {
    private static final int COMMAND_WIDTH = 60;

    private Inspection() {}

    public static String of(Command.Ps command) throws UsageException, InterruptedException {
        Launchers launchers = new Launchers();
        List<Activity> activities = launchers.activities();
        if (command.job().isPresent()) {
            Activity chosen = launchers.find(command.job().get());
            if (chosen.type().equals("job")) {
                List<RankRow> ranks = RankRow.of(launchers.inspect(chosen, false));
                return command.json() ? Json.toIndentedText(ranks) : RankRow.table(ranks);
            }
            activities.removeIf(other -> other.pool().orElse(other.id()) != chosen.id());
        }
        return command.json() ? Json.toIndentedText(activities) : table(activities);
    }

    public static String of(Command.Stacks command) throws UsageException, InterruptedException {
        Launchers launchers = new Launchers();
        Activity job = command.job().isPresent() ? launchers.find(command.job().get()) : onlyJob(launchers);
        if (!job.type().equals("job")) {
            throw new UsageException(job.id() + " is a pool; jrun --ps " + job.id() + " lists its jobs");
        }
        List<Family.View> views = launchers.inspect(job, true);
        List<String> paragraphs = new ArrayList<>();
        for (Family.View each : views) {
            if (views.get(views.size() - 1).job() > 1) {
                paragraphs.add("job " + each.job() + ":");
            }
            paragraphs.add(Deadlock.describe(each.view()));
            paragraphs.addAll(Stacks.of(each.view()));
            paragraphs.add(Stacks.missing(each.view()));
        }
        paragraphs.removeIf(String::isEmpty);
        return String.join("\n\n", paragraphs).strip();
    }

    private static Activity onlyJob(Launchers launchers) throws UsageException {
        List<Activity> jobs = launchers.activities();
        jobs.removeIf(
                activity -> !activity.type().equals("job") || activity.state().equals("queued"));
        if (jobs.size() == 1) {
            return jobs.get(0);
        }
        throw new UsageException(
                jobs.isEmpty()
                        ? "you have no job running on this host"
                        : "you have several jobs; name one after --stacks:\n"
                                + table(jobs).stripTrailing());
    }

    private static String table(List<Activity> activities) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("JOB", "TYPE", "STATE", "RANKS", "HOSTS", "TIME", "COMMAND"));
        for (Activity activity : activities) {
            String command = String.join(" ", activity.command()).replaceAll("\\p{Cntrl}", " ");
            rows.add(List.of(
                    Long.toString(activity.id()),
                    activity.type() + activity.pool().map(pool -> " in " + pool).orElse(""),
                    activity.state().replace('_', ' '),
                    Integer.toString(activity.ranks()),
                    Folding.hosts(activity.hosts()),
                    activity.seconds() + "s",
                    command.length() > COMMAND_WIDTH ? command.substring(0, COMMAND_WIDTH - 3) + "..." : command));
        }
        return Table.of("", rows);
    }
}
