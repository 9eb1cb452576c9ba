package jrun.daemon.inspect;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import jrun.os.ProcFiles;

/**
 * A process, as {@code /proc} has it.
 *
 * @param cpuMillis its own, and that of the children that it has waited for
 * @param withoutEnvironment whether it really has none, rather than being in an exec, which shows none while it lasts
 */
public record ProcessStat(
        long pid, boolean alive, long group, long session, long cpuMillis, boolean withoutEnvironment) {
    /** Linux reports times in hundredths of a second on every architecture. */
    private static final long MILLIS_PER_TICK = 10;

    // Counted from the field after the command's name.
    private static final int STATE = 0;
    private static final int GROUP = 2;
    private static final int SESSION = 3;
    private static final int FIRST_TIME = 11;
    private static final int LAST_TIME = 14;
    private static final int MEMORY_SIZE = 20;
    private static final int CODE_START = 23;
    private static final int ENVIRONMENT_START = 47;
    private static final int ENVIRONMENT_END = 48;

    public static List<Long> pids() {
        List<Long> pids = new ArrayList<>();
        for (String name : Objects.requireNonNullElse(new File("/proc").list(), new String[0])) {
            if (Character.isDigit(name.charAt(0))) {
                pids.add(Long.parseLong(name));
            }
        }
        return pids;
    }

    /** Empty if there is no longer such a process. */
    public static Optional<ProcessStat> of(long pid) {
        String stat = ProcFiles.read("/proc/" + pid + "/stat");
        return stat.isEmpty() ? Optional.empty() : Optional.of(parse(stat));
    }

    static List<ProcessStat> all() {
        List<ProcessStat> processes = new ArrayList<>();
        for (long pid : pids()) {
            of(pid).ifPresent(processes::add);
        }
        return processes;
    }

    /** The name, in parentheses, may hold anything. */
    private static ProcessStat parse(String stat) {
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        long ticks = 0;
        for (int field = FIRST_TIME; field <= LAST_TIME; field++) {
            ticks += Long.parseLong(fields[field]);
        }
        return new ProcessStat(
                Long.parseLong(stat.substring(0, stat.indexOf(' '))),
                !fields[STATE].equals("Z"),
                Long.parseLong(fields[GROUP]),
                Long.parseLong(fields[SESSION]),
                ticks * MILLIS_PER_TICK,
                fields.length <= ENVIRONMENT_END
                        || fields[MEMORY_SIZE].equals("0")
                        // An exec sets the start of the code only once the environment is in place.
                        || (!fields[CODE_START].equals("0")
                                && fields[ENVIRONMENT_END].equals(fields[ENVIRONMENT_START])));
    }

    /**
     * Each rank leads a session or, in a Slurm step, only a group. Either takes in a program behind a wrapper script.
     */
    static Map<Long, List<ProcessStat>> byLeader() {
        Map<Long, List<ProcessStat>> byLeader = new HashMap<>();
        for (ProcessStat process : all()) {
            for (long leader : new TreeSet<>(List.of(process.session(), process.group()))) {
                byLeader.computeIfAbsent(leader, id -> new ArrayList<>()).add(process);
            }
        }
        return byLeader;
    }

    long residentBytes() {
        return statusBytes("VmRSS");
    }

    long peakResidentBytes() {
        return statusBytes("VmHWM");
    }

    private long statusBytes(String name) {
        String kibibytes = statusField(pid, name).replace("kB", "").strip();
        return kibibytes.isEmpty() ? 0 : Long.parseLong(kibibytes) << 10;
    }

    /** Empty if there is no such field, or no longer such a process. */
    static String statusField(long pid, String name) {
        return ProcFiles.field("/proc/" + pid + "/status", name + ":");
    }
}
