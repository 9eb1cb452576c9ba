package jrun.launcher.cli;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jrun.os.Dialect;

/** What the user asked jrun to do. */
public sealed interface Command {
    static Command parse(Invocation in) throws UsageException {
        return CommandReader.read(in);
    }

    /** The time limit as far as it is known without reading any file, for when reading one takes too long. */
    static Optional<Duration> timeLimit(Invocation in) {
        try {
            Options typed = CommandReader.optionsOf(WordReader.read(in.arguments(), ""));
            return new SettingsReader(Overrides.merge(typed, Defaults.ofVariables(in), in)).timeout();
        } catch (UsageException refusedInTheEnd) {
            return Optional.empty();
        }
    }

    /** One that needs daemons. */
    sealed interface OnHosts extends Command {
        Settings settings();
    }

    /** Print this text, which ends with a newline, on stdout. */
    record Print(String text) implements Command {}

    record PrintClasspath(Dialect dialect) implements Command {}

    /**
     * Run a job.
     *
     * @param options the whole job's, from every source
     * @param segments at least one
     * @param hydraOption one that shows that the line was written for Hydra, if it does not bring Hydra's rules
     */
    record Run(Settings settings, Options options, List<Segment> segments, Optional<String> hydraOption)
            implements OnHosts {
        public Run withHydrasRules() {
            Value rules = new Value(Option.HYDRA_RULES, hydraOption.orElseThrow(), List.of("true"));
            return new Run(settings, new Options(List.of(rules)).over(options.values()), segments, Optional.empty());
        }
    }

    /** Keep daemons on the hosts that the segments name while {@code words} run; none means the user's shell. */
    record Pool(Settings settings, Options options, List<Segment> segments, List<String> words) implements OnHosts {}

    /**
     * Run a job for each line of a file, in one pool.
     *
     * @param file {@code -} for stdin
     * @param common the typed options that stand before each line's own
     */
    record Sweep(Pool pool, String file, Optional<String> joblog, boolean resume, List<Value> common)
            implements OnHosts {
        @Override
        public Settings settings() {
            return pool.settings();
        }

        /** The job of the line with this number, whose words are the invocation's arguments. */
        public Run jobOf(long line, Invocation in) throws UsageException {
            return SweepOptions.jobOf(this, line, in);
        }
    }

    /** List the running jobs, or the ranks of one. */
    record Ps(Optional<String> job, boolean json) implements Command {}

    /** Show where a job's Java threads are. */
    record Stacks(Optional<String> job) implements Command {}

    /** Check the hosts. The segments count only for the hosts that they name, and may have no words. */
    record Doctor(Settings settings, boolean json, Options options, List<Segment> segments) implements OnHosts {}
}
