package jrun.daemon.process;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import jrun.os.ProcFiles;

/**
 * Kills those of the newest processes that carry a job's marker. The warden's one look at all processes would miss one
 * that is in the middle of an exec, or that forks and exits. For a short job this is also all that there is to do.
 */
final class Strays {
    /** Too short for process ids to come round, as Linux has at least 1,024 of them for each CPU. */
    private static final Duration SHORT_JOB = Duration.ofMillis(250);

    private static final int NEWEST_PIDS = 1024;
    private static final int MAX_LOOKS = 500;
    private static final Duration PAUSE = Duration.ofMillis(1);

    // Fields of /proc/PID/stat, counted from the one after the command's name.
    private static final int MEMORY_SIZE = 20;
    private static final int ENVIRONMENT_START = 47;
    private static final int ENVIRONMENT_END = 48;

    private final String marker;
    private final int pidBefore = lastPid();
    private final long sinceNs = System.nanoTime();
    private final Set<Integer> cleared = new HashSet<>();

    /** Make it before the job's first process. */
    Strays(String marker) {
        this.marker = marker;
    }

    /** Returns whether that was surely all of them. */
    boolean killNewest() {
        int last = lastPid();
        int after = last < pidBefore ? last - NEWEST_PIDS : Math.max(pidBefore, last - NEWEST_PIDS);
        for (int look = 0; last > 0 && look < MAX_LOOKS; look++) {
            if (isSettledAfter(after)) {
                return after == pidBefore && lastPid() >= last && System.nanoTime() - sinceNs < SHORT_JOB.toNanos();
            }
            LockSupport.parkNanos(look == 0 ? 0 : PAUSE.toNanos());
        }
        return false;
    }

    private boolean isSettledAfter(int after) {
        boolean settled = true;
        for (String name : Objects.requireNonNullElse(new File("/proc").list(), new String[0])) {
            int pid = pidIn(name);
            if (pid > Math.max(after, 0) && !cleared.contains(pid)) {
                settled &= examine(pid);
            }
        }
        return settled;
    }

    /** Returns false if it may have a child that the listing lacks, or has to be looked at again. */
    private boolean examine(int pid) {
        String environment;
        try {
            environment = ProcFiles.require("/proc/" + pid + "/environ");
        } catch (IOException goneOrNotOurs) {
            cleared.add(pid);
            return false;
        }
        if (("\0" + environment).contains("\0" + marker + "\0")) {
            ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
            return false;
        } else if (!environment.isEmpty() || hasNoEnvironment(pid)) {
            cleared.add(pid);
        }
        return !environment.isEmpty();
    }

    /** Rather than being in an exec, which shows none while it lasts. */
    private static boolean hasNoEnvironment(int pid) {
        String stat = ProcFiles.read("/proc/" + pid + "/stat");
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        return fields.length <= ENVIRONMENT_END
                || fields[MEMORY_SIZE].equals("0")
                || (!fields[ENVIRONMENT_END].equals("0") && fields[ENVIRONMENT_END].equals(fields[ENVIRONMENT_START]));
    }

    /** Negative if the kernel does not say. */
    private static int lastPid() {
        return pidIn(ProcFiles.read("/proc/sys/kernel/ns_last_pid").strip());
    }

    private static int pidIn(String text) {
        return text.isEmpty() || !Character.isDigit(text.charAt(0)) ? -1 : Integer.parseInt(text);
    }
}
