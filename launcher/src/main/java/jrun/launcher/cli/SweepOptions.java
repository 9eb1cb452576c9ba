package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Which options of a sweep are its pool's and which its jobs', and how a line becomes a job. */
final class SweepOptions {
    static final List<Option> OWN = List.of(Option.SWEEP, Option.JOBLOG, Option.RESUME);

    /** They name one file, which each job would overwrite. */
    private static final List<Option> FOR_ONE_LINE =
            List.of(Option.EVENTS, Option.STDOUT_PATTERN, Option.STDERR_PATTERN, Option.APPFILE);

    /** Besides those that only a pool can use. */
    private static final List<Option> OF_THE_POOL =
            List.of(Option.HOST, Option.HOSTFILE, Option.DEFAULT_HOSTFILE, Option.NO_LOCAL, Option.IGNORED);

    private SweepOptions() {}

    static Command.Sweep sweep(Command.Pool pool, Options typed) throws UsageException {
        Optional<Value> file = typed.last(Option.SWEEP);
        Optional<String> joblog = typed.last(Option.JOBLOG).map(Value::text);
        if (file.isEmpty()) {
            throw new UsageException("--joblog and --resume go with --sweep FILE");
        } else if (typed.isOn(Option.RESUME) && joblog.isEmpty()) {
            throw new UsageException("--resume needs the --joblog of the sweep that it is to resume");
        } else if (typed.has(Option.POOL)
                || pool.segments().size() > 1
                || !pool.segments().get(0).words().isEmpty()) {
            throw new UsageException("--sweep takes its programs from its file, and goes with no other command");
        }
        List<Value> common = new ArrayList<>(List.of(file.get().as(Option.STDIN, "none")));
        for (Value value : typed.values()) {
            if (FOR_ONE_LINE.contains(value.option())
                    || (value.option() == Option.OUTPUT && value.text().contains("="))) {
                throw new UsageException(value.origin() + " names files that all jobs would share; put it on the lines"
                        + " of the sweep, or use --joblog or --output-filename");
            } else if (!OWN.contains(value.option())
                    && !OF_THE_POOL.contains(value.option())
                    && !PoolOptions.isPoolsAlone(value.option())) {
                common.add(value);
            }
        }
        return new Command.Sweep(pool, file.get().text(), joblog, typed.isOn(Option.RESUME), List.copyOf(common));
    }

    static Command.Run jobOf(Command.Sweep sweep, long line, Invocation in) throws UsageException {
        List<Segment> segments = new ArrayList<>(WordReader.read(in.arguments(), ""));
        segments.set(
                0,
                segments.get(0)
                        .after(sweep.common().stream()
                                .map(value -> forLine(value, line))
                                .toList()));
        if (CommandReader.read(segments, in) instanceof Command.Run run) {
            return run;
        }
        throw new UsageException("a line of a sweep must run a program");
    }

    /** Each job gets a directory of its own. */
    private static Value forLine(Value value, long line) {
        return value.option() == Option.OUTPUT_DIRECTORY && !value.text().isEmpty()
                ? value.as(value.option(), value.text().replaceFirst("(?i)(:nocopy)?$", "/" + line + "$1"))
                : value;
    }
}
