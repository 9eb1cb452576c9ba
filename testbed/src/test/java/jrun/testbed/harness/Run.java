package jrun.testbed.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A command that has started. Every wait here ends in a failure after {@link Wait#DEADLINE}. */
public final class Run {
    private static final Pattern STACK_TRACE = Pattern.compile("(?m)^.*\\tat [\\w.$/@]+\\(|^Exception in thread ");
    private static final int SHOWN_CHARACTERS = 6000;

    private final String description;
    private final Process process;
    private final boolean behindNsenter;
    private final Role role;
    private final Capture out;
    private final Capture err;

    enum Role {
        TESTED,
        TESTED_WITH_STACK_TRACE,
        FIXTURE
    }

    Run(String description, Process process, boolean behindNsenter, Role role) {
        this.description = description;
        this.process = process;
        this.behindNsenter = behindNsenter;
        this.role = role;
        this.out = new Capture(process.getInputStream());
        this.err = new Capture(process.getErrorStream());
    }

    public String out() {
        return out.text();
    }

    public String err() {
        return err.text();
    }

    public boolean isRunning() {
        return process.isAlive();
    }

    public Run awaitOut(String text) {
        return awaitOut(text, 1);
    }

    public Run awaitOut(String text, int times) {
        return awaitOutput(times + " of '" + text + "' on stdout", () -> Result.occurrences(out(), text) >= times);
    }

    public Run awaitOut(Pattern pattern) {
        return awaitOutput(
                "/" + pattern + "/ on stdout", () -> pattern.matcher(out()).find());
    }

    public Run awaitErr(String text) {
        return awaitOutput("'" + text + "' on stderr", () -> err().contains(text));
    }

    /** Writes to stdin. */
    public Run type(String text) {
        OutputStream stdin = process.getOutputStream();
        Io.unchecked(() -> {
            stdin.write(text.getBytes(UTF_8));
            stdin.flush();
            return text;
        });
        return this;
    }

    public Run closeStdin() {
        try {
            process.getOutputStream().close();
        } catch (IOException alreadyEnded) {
            return this;
        }
        return this;
    }

    /** The launcher's JVM, or in a pool the client's shell, however many shells stand before it. */
    public Proc launcher() {
        return Wait.forValue("a launcher", () -> nearest(member -> member.isJava() || isPoolClient(member)));
    }

    private static boolean isPoolClient(Proc process) {
        return process.variable("JRUN_POOL").isPresent()
                && process.arguments().stream().anyMatch(word -> word.endsWith("/bin/jrun"));
    }

    /** Waits for the command to start a program, and returns the nearest process that runs it. */
    public Proc process(String program) {
        return Wait.forValue(program, () -> find(program));
    }

    public Optional<Proc> find(String program) {
        return nearest(member -> member.runs(program));
    }

    private Optional<Proc> nearest(Predicate<Proc> wanted) {
        return processes().stream().filter(wanted).findFirst();
    }

    /** Signals the command's whole process group, as a terminal does on Ctrl-C. */
    public Run signalGroup(String signal) {
        List<Proc> family = processes();
        int leader = behindNsenter ? 1 : 0;
        if (family.size() > leader) {
            family.get(leader).signalGroup(signal);
        }
        return this;
    }

    public Result await() {
        return await(Wait.DEADLINE);
    }

    /** Waits until the command has ended, and nothing holds its stdout or stderr any longer. */
    public Result await(Duration deadline) {
        Wait.on("the end of " + description).atMost(deadline).until(() -> {
            // nsenter stops when its child does, and has to be woken separately.
            Proc outermost = new Proc(process.pid());
            if (behindNsenter && outermost.isStopped()) {
                outermost.signal("CONT");
            }
            return process.waitFor(25, TimeUnit.MILLISECONDS) && hasEnded();
        });
        return new Result(process.exitValue(), out(), err());
    }

    List<Proc> processes() {
        return process.isAlive() ? new Proc(process.pid()).family() : List.of();
    }

    boolean isFixture() {
        return role == Role.FIXTURE;
    }

    boolean printedForbiddenStackTrace() {
        return role == Role.TESTED
                && (STACK_TRACE.matcher(err()).find()
                        || STACK_TRACE.matcher(out()).find());
    }

    /** A fixture that ends with its stdin, as an allocation does, gets a moment to do so in good order. */
    void stop() {
        closeStdin();
        process.onExit().completeOnTimeout(process, 300, TimeUnit.MILLISECONDS).join();
        processes().forEach(member -> member.signal("KILL"));
    }

    String transcript() {
        String ending = process.isAlive() ? "still running" : "status " + process.exitValue();
        return description + "\n[" + ending + "]\n" + section("stdout", out()) + section("stderr", err());
    }

    private Run awaitOutput(String what, BooleanSupplier seen) {
        Wait.until(what, () -> hasEnded() || seen.getAsBoolean());
        if (!seen.getAsBoolean()) {
            throw new AssertionError("the command ended without " + what);
        }
        return this;
    }

    private boolean hasEnded() {
        return out.hasEnded() && err.hasEnded();
    }

    private static String section(String name, String text) {
        int half = SHOWN_CHARACTERS / 2;
        String shown = text.length() <= SHOWN_CHARACTERS
                ? text
                : text.substring(0, half) + "\n[...]\n" + text.substring(text.length() - half);
        return text.isEmpty() ? "" : "[" + name + "]\n" + shown.stripTrailing() + "\n";
    }
}
