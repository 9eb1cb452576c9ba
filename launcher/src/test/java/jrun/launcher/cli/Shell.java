package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jrun.launcher.plan.Plan;
import jrun.os.hardware.Gpus;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.Topology;
import jrun.protocol.spec.JobSpec;

/** A directory and an environment on the host {@code here.example.org}, in which to type command lines. */
public final class Shell {
    /** What every host reports: two sockets of two cores, with two threads each. */
    public static final NodeFacts NODE = new NodeFacts(
            new Topology(
                    List.of("0,4", "1,5", "2,6", "3,7"),
                    List.of("0,4", "1,5", "2,6", "3,7"),
                    List.of("0-1,4-5", "2-3,6-7"),
                    List.of("0-1,4-5", "2-3,6-7"),
                    List.of("0-1,4-5", "2-3,6-7")),
            8,
            8L << 30,
            Gpus.NONE);

    private final Path directory;
    private final Map<String, String> environment = new HashMap<>();

    public Shell(Path directory) {
        this.directory = directory;
        environment.put("HOME", directory.toString());
    }

    /** Takes {@code NAME=value}. */
    public Shell export(String... variables) {
        for (String variable : variables) {
            environment.put(variable.split("=", 2)[0], variable.split("=", 2)[1]);
        }
        return this;
    }

    public Shell write(String name, String content) {
        try {
            Files.createDirectories(directory.resolve(name).getParent());
            Files.writeString(directory.resolve(name), content);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The line is split as a shell would. */
    public Invocation invocation(String line) throws UsageException {
        List<String> words = new Value(Option.AGENT_ARGUMENTS, "the test's line", List.of(line)).shellWords();
        return invocation(words);
    }

    public Invocation invocation(List<String> words) {
        return new Invocation(
                words,
                environment,
                directory.toString(),
                "here.example.org",
                "/jdk/bin/java",
                Optional.of(directory + "/jrun"),
                false);
    }

    public Command.Run run(String line) throws UsageException {
        return (Command.Run) Command.parse(invocation(line));
    }

    public Settings settings(String options) throws UsageException {
        return run(options + " true").settings();
    }

    public Plan plan(String line) throws UsageException {
        return Plan.of(run(line), invocation(line));
    }

    public JobSpec spec(String line) throws UsageException {
        Plan plan = plan(line);
        return plan.jobSpec(new ArrayList<>(Collections.nCopies(plan.hosts().size(), NODE)));
    }

    /** The host of each rank, with blanks between. */
    public String hosts(String line) throws UsageException {
        JobSpec spec = spec(line);
        return IntStream.range(0, spec.ranks().size())
                .mapToObj(rank -> spec.hosts().get(spec.ranks().hostOf(rank)))
                .collect(Collectors.joining(" "));
    }

    public UsageException failure(String line) {
        return Objects.requireNonNull(catchThrowableOfType(UsageException.class, () -> spec(line)), "not refused");
    }

    public String refusal(String line) {
        return failure(line).getMessage();
    }
}
