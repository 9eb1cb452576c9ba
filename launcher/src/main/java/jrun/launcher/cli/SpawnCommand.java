package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import jrun.os.OsText;
import jrun.protocol.Request;

/** Writes a spawn as a command line would have it: info keys become options, and the parent's own are inherited. */
public final class SpawnCommand {
    /** Those that say how any rank runs, and not how many there are or where. */
    private static final Set<Option> INHERITED = EnumSet.of(
            Option.GLOBAL_ENV,
            Option.GLOBAL_ENV_LIST,
            Option.GLOBAL_ENV_ALL,
            Option.GLOBAL_EXPORT,
            Option.PREFIX,
            Option.JAVA,
            Option.PMIX_LIBRARY,
            Option.BIND_TO,
            Option.CPU_SET,
            Option.CPUS_PER_RANK,
            Option.HWTHREAD_CPUS,
            Option.REPORT_BINDINGS,
            Option.LINE_BUFFERED,
            Option.FINALIZE_OPTIONAL,
            Option.PRELOAD_FILES);

    private static final Set<Option> INHERITED_FROM_THE_FIRST_PROGRAM = EnumSet.of(
            Option.EXPORT,
            Option.ENV,
            Option.ENV_LIST,
            Option.ENV_ALL,
            Option.JVM_OPTION,
            Option.PROPERTY,
            Option.SEARCH_PATH);

    /** How a program was found, for a child that runs it too. */
    private static final Set<Option> INHERITED_FROM_THE_SAME_PROGRAM =
            EnumSet.of(Option.CLASS_PATH, Option.PRELOAD_BINARY);

    private SpawnCommand() {}

    /** The result is for no more ranks than there are slots, unless an info key says otherwise. */
    public static Command.Run of(Command.Run parent, List<Request.App> apps) throws UsageException {
        List<Value> forJob = new ArrayList<>();
        List<Segment> segments = new ArrayList<>();
        for (Request.App app : apps) {
            if (app.count() < 1 || app.command().isEmpty()) {
                throw new UsageException("each program needs a command, and at least 1 rank");
            }
            List<Value> own = inherited(parent.segments().get(0).options(), INHERITED_FROM_THE_FIRST_PROGRAM);
            parent.segments().stream()
                    .filter(segment ->
                            segment.words().get(0).equals(app.command().get(0)))
                    .findFirst()
                    .ifPresent(same -> own.addAll(inherited(same.options(), INHERITED_FROM_THE_SAME_PROGRAM)));
            own.add(fixed(Option.COUNT, Integer.toString(app.count())));
            app.variables().forEach((name, text) -> own.add(fixed(Option.ENV, name, text)));
            for (Map.Entry<String, String> key : new TreeMap<>(app.info()).entrySet()) {
                for (Value value : meaning(key.getKey(), key.getValue(), app.directory())) {
                    (value.option().scope() == Option.Scope.PROGRAM ? own : forJob).add(value);
                }
            }
            segments.add(new Segment(new Options(own), app.command(), ""));
        }
        forJob.add(fixed(Option.STDIN, "none"));
        forJob.add(fixed(Option.OVERSUBSCRIBE, "false"));
        Options options = new Options(forJob).over(inherited(parent.options(), INHERITED));
        return new Command.Run(parent.settings(), options, segments, Optional.empty());
    }

    private static List<Value> inherited(Options from, Set<Option> which) {
        List<Value> values = new ArrayList<>(from.values());
        values.removeIf(value -> !which.contains(value.option()));
        return values;
    }

    private static Value fixed(Option option, String... words) {
        return new Value(option, "the spawn", List.of(words));
    }

    /** MPI has every key that is not known ignored. */
    private static List<Value> meaning(String key, String text, String directory) {
        Value value = new Value(Option.IGNORED, "the info key " + key, List.of(text));
        return switch (key) {
            case "host", "hosts", "add-host" -> List.of(value.as(Option.HOST, withAllSlots(value.items())));
            case "hostfile", "add-hostfile" -> List.of(value.as(Option.HOSTFILE, OsText.resolve(directory, text)));
            case "wdir" -> value.means(Option.DIRECTORY);
            case "path" -> value.means(Option.SEARCH_PATH);
            case "classpath" -> value.means(Option.CLASS_PATH);
            case "env" ->
                text.lines()
                        .filter(line -> !line.isBlank())
                        .map(line -> value.as(Option.EXPORT, line))
                        .toList();
            case "map_by" -> value.means(Option.MAP_BY);
            case "rank_by" -> value.means(Option.RANK_BY);
            case "bind_to" -> value.means(Option.BIND_TO);
            case "npernode" -> value.means(Option.PER_NODE);
            case "pernode" -> value.isOff() ? List.of() : List.of(value.as(Option.PER_NODE, "1"));
            // Open MPI 4 writes npernode so.
            case "ppr" -> List.of(value.as(Option.MAP_BY, "ppr:" + text.replaceFirst(":n$", ":node")));
            case "pset" -> value.means(Option.PROCESS_SET);
            case "ompi_prefix" -> value.means(Option.PREFIX);
            case "ompi_preload_binary" -> value.means(Option.PRELOAD_BINARY);
            case "ompi_preload_files" -> value.means(Option.PRELOAD_FILES);
            default -> List.of();
        };
    }

    /** On a command line, a bare name stands for one slot. Here it names a host, unless names are repeated to count. */
    private static String withAllSlots(List<String> hosts) {
        boolean counted = Set.copyOf(hosts).size() < hosts.size()
                || hosts.stream().anyMatch(host -> host.contains(":") || host.contains("["));
        return String.join(
                ",", hosts.stream().map(host -> counted ? host : host + ":*").toList());
    }
}
