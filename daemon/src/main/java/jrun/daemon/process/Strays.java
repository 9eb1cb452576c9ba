package jrun.daemon.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import jrun.daemon.inspect.ProcessStat;
import jrun.os.OsText;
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

    private final String marker;
    private final int pidBefore = lastPid();
    private final long sinceNs = System.nanoTime();
    private final Set<Long> cleared = new HashSet<>();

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
        for (long pid : ProcessStat.pids()) {
            if (pid > after && !cleared.contains(pid)) {
                settled &= examine(pid);
            }
        }
        return settled;
    }

    /** Returns false if it may have a child that the listing lacks, or has to be looked at again. */
    private boolean examine(long pid) {
        String environment;
        try {
            environment = environmentOf(pid);
        } catch (IOException goneOrNotOurs) {
            cleared.add(pid);
            return false;
        }
        if (("\0" + environment).contains("\0" + marker + "\0")) {
            ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
            return false;
        } else if (!environment.isEmpty()
                || ProcessStat.of(pid).map(ProcessStat::withoutEnvironment).orElse(true)) {
            cleared.add(pid);
        }
        return !environment.isEmpty();
    }

    /** Empty if an exec or exit has cut the reading short, which shows in that its start can no longer be read. */
    private static String environmentOf(long pid) throws IOException {
        try (InputStream in = new FileInputStream("/proc/" + pid + "/environ")) {
            byte[] bytes = in.readNBytes(Integer.MAX_VALUE);
            return in.skip(-bytes.length) < 0 && in.read() >= 0 ? OsText.decode(bytes) : "";
        }
    }

    /** Negative if the kernel does not say. */
    private static int lastPid() {
        String last = ProcFiles.read("/proc/sys/kernel/ns_last_pid").strip();
        return last.isEmpty() ? -1 : Integer.parseInt(last);
    }
}
