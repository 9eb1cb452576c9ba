package jrun.testbed.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A process as /proc shows it to the tests. One that has ended has no arguments and no environment. */
public record Proc(long pid) {
    static Stream<Proc> all() {
        return ProcessHandle.allProcesses().map(handle -> new Proc(handle.pid()));
    }

    public List<String> arguments() {
        return List.of(read("cmdline").split("\0"));
    }

    public Optional<String> variable(String name) {
        return Stream.of(read("environ").split("\0"))
                .filter(entry -> entry.startsWith(name + "="))
                .map(entry -> entry.substring(name.length() + 1))
                .findFirst();
    }

    public boolean isJava() {
        return runs("java");
    }

    public boolean runs(String program) {
        return link("exe").endsWith("/" + program);
    }

    public boolean isAlive() {
        return status("State").filter(state -> !state.startsWith("Z")).isPresent();
    }

    public boolean isStopped() {
        return status("State").filter(state -> state.startsWith("T")).isPresent();
    }

    /** The most memory that was ever resident at once. */
    public long peakMegabytes() {
        return Long.parseLong(status("VmHWM").orElseThrow().replace(" kB", "")) / 1024;
    }

    public long threads() {
        return Long.parseLong(status("Threads").orElseThrow());
    }

    public long descriptors() {
        return Objects.requireNonNull(new File("/proc/" + pid + "/fd").list()).length;
    }

    public long bytesWritten() {
        return Long.parseLong(field("io", "wchar").orElse("0"));
    }

    /** Waits until this process and its children have written something, and then nothing more for a while. */
    public void awaitBlocked() {
        long[] last = {0};
        Wait.throughout(this + " to be blocked", Duration.ofMillis(300), () -> {
            long before = last[0];
            last[0] = family().stream().mapToLong(Proc::bytesWritten).sum();
            return last[0] > 50_000 && last[0] == before;
        });
    }

    public Optional<Proc> parent() {
        return status("PPid").map(parent -> new Proc(Long.parseLong(parent)));
    }

    /** This process and its descendants, the nearest first. */
    public List<Proc> family() {
        List<Proc> family = new ArrayList<>(List.of(this));
        for (int i = 0; i < family.size(); i++) {
            ProcessHandle.of(family.get(i).pid).stream()
                    .flatMap(ProcessHandle::children)
                    .forEach(child -> family.add(new Proc(child.pid())));
        }
        return family;
    }

    /** Sends a signal, such as {@code TERM}, unless the process has already ended. */
    public void signal(String name) {
        kill(name, Long.toString(pid));
    }

    /** Signals the process group that this process leads, as a terminal does. */
    public void signalGroup(String name) {
        kill(name, "-" + pid);
    }

    String pidNamespace() {
        return link("ns/pid");
    }

    @Override
    public String toString() {
        String words = String.join(" ", arguments()).replaceAll(" -[XD]\\S+", "");
        return pid
                + (isStopped() ? " (stopped) " : " ")
                + words.lines().findFirst().orElse("");
    }

    private static void kill(String signal, String target) {
        try {
            new ProcessBuilder("bash", "-c", "kill -s \"$0\" -- \"$1\"", signal, target)
                    .redirectError(Redirect.DISCARD)
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Optional<String> status(String name) {
        return field("status", name);
    }

    private Optional<String> field(String file, String name) {
        return read(file)
                .lines()
                .filter(line -> line.startsWith(name + ":"))
                .map(line -> line.substring(name.length() + 1).strip())
                .findFirst();
    }

    private String read(String file) {
        try {
            return Files.readString(Path.of("/proc/" + pid, file), ISO_8859_1);
        } catch (IOException ended) {
            return "";
        }
    }

    private String link(String file) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + pid, file)).toString();
        } catch (IOException ended) {
            return "";
        }
    }
}
