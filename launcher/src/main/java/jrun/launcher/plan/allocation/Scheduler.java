package jrun.launcher.plan.allocation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.TextFile;
import jrun.launcher.cli.TextFile.Line;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.text.Text;

/** The schedulers whose allocations jrun reads, in the order in which it looks for them. */
enum Scheduler {
    SLURM("SLURM_JOB_ID SLURM_JOBID"),
    PBS("PBS_NODEFILE"),
    LSF("LSB_MCPU_HOSTS LSB_DJOB_HOSTFILE LSB_HOSTS"),
    GRID_ENGINE("PE_HOSTFILE");

    private final String markers;

    Scheduler(String markers) {
        this.markers = markers;
    }

    /** @param choice the user's: a list of schedulers, {@code ^} and a list to ignore, or {@code none} */
    static Optional<Scheduler> detect(Map<String, String> environment, Optional<Value> choice) throws UsageException {
        List<Scheduler> candidates = new ArrayList<>(List.of(values()));
        boolean required = false;
        if (choice.isPresent()) {
            String text = choice.get().keyword();
            List<Scheduler> named = named(choice.get(), text.substring(text.startsWith("^") ? 1 : 0));
            if (text.startsWith("^")) {
                candidates.removeAll(named);
            } else {
                candidates.retainAll(named);
                required = !named.isEmpty();
            }
        }
        for (Scheduler scheduler : candidates) {
            if (scheduler.marker(environment).isPresent()) {
                return Optional.of(scheduler);
            }
        }
        if (required) {
            String variable = Text.words(candidates.get(0).markers).get(0);
            throw choice.orElseThrow().refusal("jrun is not running in its allocation: " + variable + " is not set");
        }
        return Optional.empty();
    }

    private static List<Scheduler> named(Value choice, String list) throws UsageException {
        List<Scheduler> named = new ArrayList<>();
        for (String name : choice.as(choice.option(), list).items()) {
            switch (name) {
                case "slurm" -> named.add(SLURM);
                case "pbs", "tm" -> named.add(PBS);
                case "lsf" -> named.add(LSF);
                case "sge", "gridengine" -> named.add(GRID_ENGINE);
                case "none", "user" -> {}
                default -> throw choice.refusal(Text.suggestion(name, List.of("slurm", "pbs", "lsf", "sge", "none")));
            }
        }
        return named;
    }

    /** The first of its variables that is set. */
    private Optional<String> marker(Map<String, String> environment) {
        return Text.words(markers).stream()
                .filter(name -> !environment.getOrDefault(name, "").isBlank())
                .findFirst();
    }

    Grant grant(Invocation in) throws UsageException {
        String variable = marker(in.environment()).orElseThrow();
        String value = in.environment().getOrDefault(variable, "");
        if (this == SLURM) {
            return new Slurm(in.environment()).grant(value);
        }
        List<Entry> entries = new ArrayList<>();
        if (variable.endsWith("FILE")) {
            for (Line line : TextFile.read(variable, value, in.directory(), TextFile.Comments.HASH)) {
                List<String> words = Text.words(line.text());
                entries.add(
                        this == GRID_ENGINE ? pair(words, 0, line.at()) : Entry.counted(words.get(0), 1, line.at()));
            }
        } else {
            List<String> words = Text.words(value);
            boolean pairs = variable.equals("LSB_MCPU_HOSTS");
            for (int i = 0; i < words.size(); i += pairs ? 2 : 1) {
                entries.add(pairs ? pair(words, i, variable) : Entry.counted(words.get(i), 1, variable));
            }
        }
        if (entries.isEmpty()) {
            throw new UsageException(variable + " " + Text.quote(value) + " names no host");
        }
        String name = this == GRID_ENGINE ? "Grid Engine" : name();
        return new Grant(Offer.Kind.SCHEDULER, "the " + name + " allocation (" + variable + ")", entries, List.of());
    }

    private static Entry pair(List<String> words, int first, String at) throws UsageException {
        int slots = first + 1 < words.size() ? Text.number(words.get(first + 1)) : -1;
        if (slots < 0) {
            throw new UsageException(at + ": " + Text.quote(words.get(first)) + " is not followed by its slots");
        }
        return Entry.counted(words.get(first), slots, at);
    }
}
