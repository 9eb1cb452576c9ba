package jrun.testbed.harness;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A command that has yet to start. It gets none of the test JVM's environment, and a session of its own. */
public final class Command {
    private final List<String> words;
    private final Map<String, String> environment;
    private final Consumer<Run> onStart;
    private Host host;
    private String directory;
    private List<String> asUser = List.of();
    private Run.Role role = Run.Role.TESTED;

    Command(List<String> words, Host host, String directory, Map<String, String> environment, Consumer<Run> onStart) {
        this.words = words;
        this.host = host;
        this.directory = directory;
        this.environment = new HashMap<>(environment);
        this.onStart = onStart;
    }

    public Command env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Runs on another host than head, without ssh. */
    public Command on(Host other) {
        host = other;
        return this;
    }

    public Command in(String otherDirectory) {
        directory = otherDirectory;
        return this;
    }

    /** Runs as one of the cluster's ordinary users: bashuser, dashuser, tcshuser or fishuser. */
    public Command as(String user) {
        asUser = List.of("setpriv", "--reuid", user, "--regid", user, "--clear-groups");
        return env("HOME", "/run/cluster/home/" + user).env("USER", user);
    }

    /** Part of the scenery: it may still be running when the test ends, and is then stopped. */
    public Command fixture() {
        role = Run.Role.FIXTURE;
        return this;
    }

    /** The user's program is expected to print a stack trace. */
    public Command allowingStackTrace() {
        role = Run.Role.TESTED_WITH_STACK_TRACE;
        return this;
    }

    /** Starts the command with its stdin open. */
    public Run start() {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(host.entrance()));
        builder.command().addAll(asUser);
        builder.command().addAll(List.of("env", "--default-signal", "--chdir=" + directory, "setsid"));
        builder.command().addAll(words);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = Io.unchecked(builder::start);
        Run run = new Run(
                host + "$ " + String.join(" ", words), process, !host.entrance().isEmpty(), role);
        onStart.accept(run);
        return run;
    }

    /** Runs the command to its end, with an empty stdin. */
    public Result run() {
        return start().closeStdin().await();
    }
}
