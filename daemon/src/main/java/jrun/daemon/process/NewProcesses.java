package jrun.daemon.process;

import java.io.File;
import java.time.Duration;
import java.util.Objects;
import jrun.os.ProcFiles;

/** The processes that have started since a moment ago. Looking at all others too would cost more than a short job. */
record NewProcesses(int lastPid, long sinceNs) {
    /** Too short for process ids to come round, as Linux has at least 1,024 of them for each CPU. */
    private static final Duration MAX_AGE = Duration.ofMillis(250);

    static final NewProcesses UNKNOWN = new NewProcesses(-1, 0);

    static NewProcesses fromNow() {
        return new NewProcesses(
                pidIn(ProcFiles.read("/proc/sys/kernel/ns_last_pid").strip()), System.nanoTime());
    }

    /** False also if it is too late to tell, or the kernel does not say. */
    boolean surelyNoneHas(String environmentEntry) {
        for (String name : Objects.requireNonNullElse(new File("/proc").list(), new String[0])) {
            if (lastPid > 0
                    && isRecent()
                    && pidIn(name) > lastPid
                    && ProcFiles.read("/proc/" + name + "/environ").contains(environmentEntry)) {
                return false;
            }
        }
        return lastPid > 0 && isRecent() && fromNow().lastPid >= lastPid;
    }

    private boolean isRecent() {
        return System.nanoTime() - sinceNs < MAX_AGE.toNanos();
    }

    private static int pidIn(String text) {
        return text.isEmpty() || !Character.isDigit(text.charAt(0)) ? -1 : Integer.parseInt(text);
    }
}
