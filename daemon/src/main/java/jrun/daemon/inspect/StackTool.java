package jrun.daemon.inspect;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A program that prints another process's stacks, and how to read what it prints. */
enum StackTool {
    PY_SPY("py-spy", "Thread \\w+ \\([^)]*\\)(?:: \"(?<name>.*)\")?", " {4}(?<function>\\S+) \\((?<source>.+)\\)"),
    EU_STACK(
            "eu-stack",
            "TID (?<name>\\d+):",
            "#\\d+ +0x(?<address>\\p{XDigit}+) *(?<function>.*?)(?:\\t(?<source>.+?:\\d+)(?::\\d+)?)?"),
    GDB(
            "gdb",
            "Thread \\d+ \\(.*?(?:LWP|process) (?<name>\\d+).*",
            "#\\d+ +(?:0x(?<address>\\p{XDigit}+) in )?(?<function>.+?)"
                    + " \\((?:\\.\\.\\.)?\\)(?: at (?<source>.+)| from .*)?");

    final String program;
    private final String heading;
    private final String frame;

    /**
     * @param address 0 if the tool gives none
     * @param function empty if the program has no name for it
     * @param source a file and a line, or nothing
     */
    record Frame(long address, String function, String source) {}

    StackTool(String program, String heading, String frame) {
        this.program = program;
        this.heading = heading;
        this.frame = frame;
    }

    /** gdb is kept from the user's scripts, and from evaluating arguments. */
    List<String> arguments(long pid) {
        return switch (this) {
            case PY_SPY -> List.of("dump", "--pid", Long.toString(pid));
            case EU_STACK -> List.of("--source", "--pid=" + pid);
            case GDB ->
                List.of(
                        "-nx",
                        "-batch",
                        "-iex",
                        "set auto-load off",
                        "-iex",
                        "set print frame-arguments presence",
                        "-iex",
                        "set print entry-values no",
                        "-p",
                        Long.toString(pid),
                        "-ex",
                        "thread apply all backtrace " + RankStack.MAX_FRAMES * 2);
        };
    }

    /** The frames of each thread, the innermost first, by the thread's id or, for Python, its name. */
    Map<String, List<Frame>> parse(String output) {
        Pattern headings = Pattern.compile(heading);
        Pattern frames = Pattern.compile(frame);
        Map<String, List<Frame>> threads = new LinkedHashMap<>();
        List<Frame> current = new ArrayList<>();
        // eu-stack gives the source on a line of its own.
        for (String line : (this == EU_STACK ? output.replace("\n    ", "\t") : output).split("\n", -1)) {
            Matcher thread = headings.matcher(line);
            Matcher found = frames.matcher(line);
            if (thread.matches()) {
                current = new ArrayList<>();
                String name = Objects.requireNonNullElse(thread.group("name"), "unnamed");
                threads.put(threads.containsKey(name) ? name + " " + threads.size() : name, current);
            } else if (found.matches()) {
                String address = this == PY_SPY ? null : found.group("address");
                current.add(new Frame(
                        address == null ? 0 : Long.parseUnsignedLong(address, 16),
                        found.group("function").replaceAll("^\\?\\?$|@.*", ""),
                        Objects.requireNonNullElse(found.group("source"), "")));
            }
        }
        threads.values().removeIf(List::isEmpty);
        return threads;
    }
}
