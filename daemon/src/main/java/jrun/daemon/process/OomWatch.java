package jrun.daemon.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Tells the out-of-memory killer's KILL from anyone else's, by the kernel's count of its victims. */
final class OomWatch {
    private static final String COUNTER = "\noom_kill ";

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
        try (InputStream in = new FileInputStream("/proc/vmstat")) {
            String counters = new String(in.readAllBytes(), StandardCharsets.US_ASCII);
            int start = counters.indexOf(COUNTER) + COUNTER.length();
            return start < COUNTER.length() ? 0 : Long.parseLong(counters, start, counters.indexOf('\n', start), 10);
        } catch (IOException e) {
            return 0;
        }
    }
}
