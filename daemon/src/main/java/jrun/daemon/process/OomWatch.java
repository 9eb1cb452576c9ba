package jrun.daemon.process;

import jrun.os.ProcFiles;

/** Tells the out-of-memory killer's KILL from anyone else's, by the kernel's count of its victims. */
final class OomWatch {

    private long accountedFor = victims();

    /** Whether there has been a victim, since the job began, that no rank has been taken for yet. */
    synchronized boolean claimVictim() {
        if (victims() <= accountedFor) {
            return false;
        }
        accountedFor++;
        return true;
    }

    private static long victims() {
        return Long.parseLong("0" + ProcFiles.field("/proc/vmstat", "oom_kill "));
    }
}
