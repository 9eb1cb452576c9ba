package jrun.daemon.inspect;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads HotSpot's thread dump down to what is the same on every rank that is at the same place. */
final class ThreadDump {
    /** {@code Job} and {@code mpi} add this, and a closing bracket, to the name of a thread that is blocked in them. */
    private static final String WAITS_FOR = " [waits for ";

    private static final Pattern PLATFORM_THREAD = Pattern.compile("\"(.*)\" #.*");
    private static final Pattern VIRTUAL_THREAD = Pattern.compile("#\\d+ \"(.*)\" virtual.*");
    private static final Pattern FRAME = Pattern.compile("\\s+(?:at )?([^ ]+\\(.*\\))");

    private ThreadDump() {}

    /** The application's threads, from the usual dump and from the list of virtual threads that may follow it. */
    static List<RankStack> parse(String dump, String listing) {
        // A report of deadlocks may follow, and lists threads again.
        int deadlocks = dump.indexOf("\nFound one Java-level deadlock");
        List<RankStack> threads = new ArrayList<>();
        addThreads(dump.substring(0, deadlocks < 0 ? dump.length() : deadlocks), PLATFORM_THREAD, threads);
        addThreads(listing, VIRTUAL_THREAD, threads);
        List<RankStack> busy =
                threads.stream().filter(thread -> !isIdle(thread)).toList();
        return (busy.isEmpty() ? threads : busy)
                .stream().limit(RankStack.MAX_THREADS).toList();
    }

    private static void addThreads(String text, Pattern heading, List<RankStack> to) {
        for (String block : text.split("\n\n", -1)) {
            List<String> lines = block.strip().lines().toList();
            Matcher name = heading.matcher(lines.isEmpty() ? "" : lines.get(0));
            List<String> frames = lines.stream()
                    .map(FRAME::matcher)
                    .filter(Matcher::matches)
                    .map(frame -> frame.group(1).replaceAll("\\$\\$Lambda[$/][^.]*", "\\$\\$Lambda"))
                    .limit(RankStack.MAX_FRAMES)
                    .toList();
            if (name.matches() && !frames.isEmpty()) {
                RankStack thread = named(name.group(1), frames);
                if (!thread.name().startsWith("jrun-")) {
                    to.add(thread);
                }
            }
        }
    }

    /** Such as a pool's worker that has no task: none of the application's code is on its stack. */
    private static boolean isIdle(RankStack thread) {
        return thread.frames().stream().allMatch(frame -> frame.matches("(java|jdk|sun)\\..*"));
    }

    private static RankStack named(String name, List<String> frames) {
        int suffix = name.lastIndexOf(WAITS_FOR);
        return suffix < 0 || !name.endsWith("]")
                ? new RankStack(name, "", frames)
                : new RankStack(
                        name.substring(0, suffix),
                        name.substring(suffix + WAITS_FOR.length(), name.length() - 1),
                        frames);
    }
}
