package jrun.launcher.plan.output;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.text.Text;
import jrun.protocol.spec.Stream;

/** Open MPI's and Hydra's output options, reconciled. */
public final class OutputOptions {
    /** Open MPI numbers its jobs from 1, which is the user's. Scripts look for that in tags and file names. */
    private static final String JOB = "%j";

    private static final List<String> ITEMS =
            List.of("tag", "rank", "timestamp", "merge-stderr-to-stdout", "dir=DIR", "file=FILE");

    private final Map<Stream, OutputPattern> files = new EnumMap<>(Stream.class);
    private final Set<Stream> onConsole = EnumSet.allOf(Stream.class);
    private Optional<OutputPattern> label = Optional.empty();
    private boolean namesStream;
    private boolean timestamps;
    private boolean mergesStderr;

    OutputOptions() {}

    public static OutputOptions of(Options options) throws UsageException {
        OutputOptions output = new OutputOptions();
        output.timestamps = options.isOn(Option.TIMESTAMP_OUTPUT);
        output.mergesStderr = options.isOn(Option.MERGE_STDERR);
        if (options.isOn(Option.TAG_OUTPUT)) {
            output.tag("[" + JOB + ",%r]");
        }
        for (Value list : options.all(Option.OUTPUT)) {
            for (String item : list.items()) {
                output.readItem(item, list);
            }
        }
        for (Value directory : options.all(Option.OUTPUT_DIRECTORY)) {
            output.writeToDirectory(output.readQualifiers(directory.text(), directory));
        }
        output.readHydraPatterns(options);
        return output;
    }

    private void readItem(String item, Value list) throws UsageException {
        String[] pair = item.split("=", 2);
        switch (pair[0].toLowerCase(Locale.ROOT) + (pair.length == 2 ? "=" : "")) {
            case "tag" -> tag("[" + JOB + ",%r]");
            case "rank" -> tag("[%r]");
            case "timestamp" -> timestamps = true;
            case "merge", "merge-stderr-to-stdout" -> mergesStderr = true;
            case "dir=", "directory=" -> writeToDirectory(readQualifiers(pair[1], list));
            case "file=", "filename=" -> {
                String stem = readQualifiers(pair[1], list) + "." + JOB + ".%R.";
                files.put(Stream.STDOUT, new OutputPattern(stem + "out"));
                files.put(Stream.STDERR, new OutputPattern(stem + "err"));
            }
            default -> throw list.refusal(Text.quote(item) + " is not supported; " + Text.suggestion(item, ITEMS));
        }
    }

    private void tag(String pattern) {
        label = Optional.of(new OutputPattern(pattern));
        namesStream = true;
    }

    /** Returns the name before them, as part of a pattern. */
    private String readQualifiers(String text, Value value) throws UsageException {
        String name = text;
        if (name.toLowerCase(Locale.ROOT).endsWith(":nocopy")) {
            onConsole.clear();
            name = name.substring(0, name.lastIndexOf(':'));
        }
        if (name.isEmpty()) {
            throw value.refusal("expected a name for the output");
        }
        return name.replace("%", "%%");
    }

    private void writeToDirectory(String directory) {
        files.put(Stream.STDOUT, new OutputPattern(directory + "/" + JOB + "/rank.%R/stdout"));
        files.put(Stream.STDERR, new OutputPattern(directory + "/" + JOB + "/rank.%R/stderr"));
    }

    private void readHydraPatterns(Options options) throws UsageException {
        for (Value pattern : options.all(Option.PREPEND_PATTERN)) {
            label = Optional.of(OutputPattern.parse(pattern));
            namesStream = false;
        }
        for (Stream stream : Stream.values()) {
            for (Value pattern : options.all(stream == Stream.STDOUT ? Option.STDOUT_PATTERN : Option.STDERR_PATTERN)) {
                files.put(stream, OutputPattern.parse(pattern));
                onConsole.remove(stream);
            }
        }
    }

    Optional<OutputPattern> label() {
        return label;
    }

    /** Whether a line's prefix ends with {@code <stdout>: }, as Open MPI's do. */
    boolean namesStream() {
        return namesStream || (timestamps && label.isEmpty());
    }

    boolean timestamps() {
        return timestamps;
    }

    boolean mergesStderr() {
        return mergesStderr;
    }

    Optional<OutputPattern> file(Stream stream) {
        return Optional.ofNullable(files.get(stream));
    }

    boolean onConsole(Stream stream) {
        return onConsole.contains(stream);
    }
}
