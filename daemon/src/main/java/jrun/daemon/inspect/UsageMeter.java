package jrun.daemon.inspect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import jrun.os.Threads;
import jrun.protocol.Usage;
import org.jspecify.annotations.Nullable;

/**
 * Measures what a job's ranks use on this node. Java cannot get the kernel's account of a child that has ended, so a
 * thread reads {@code /proc} while they run, often enough to miss at most a fiftieth of a rank's life.
 */
public final class UsageMeter {
    private static final long SHORTEST_PAUSE_MS = 10;
    private static final long LONGEST_PAUSE_MS = 5000;
    private static final int SAMPLES_PER_LIFE = 50;

    /** Keeps the thread to a twentieth of a core, where there are very many processes to read. */
    private static final int PAUSE_PER_WORK = 20;

    private final Map<Integer, Account> accounts = new HashMap<>();
    private @Nullable Thread sampler;

    private record Account(long pid, long startNs, long cpuMillis, long peakBytes) {}

    public synchronized void start(int rank, long pid) {
        accounts.put(rank, new Account(pid, System.nanoTime(), 0, 0));
        if (sampler == null) {
            sampler = Threads.start("usage", this::sampleWhileAnyRuns);
        }
    }

    /** Empty for a rank that never started. */
    public synchronized Optional<Usage> stop(int rank) {
        Account account = accounts.remove(rank);
        if (accounts.isEmpty() && sampler != null) {
            sampler.interrupt();
            sampler = null;
        }
        return Optional.ofNullable(account)
                .map(ended -> new Usage(millisSince(ended.startNs), ended.cpuMillis, ended.peakBytes));
    }

    private void sampleWhileAnyRuns() {
        long firstNs = System.nanoTime();
        try {
            while (true) {
                long beforeNs = System.nanoTime();
                sample();
                long pause = Math.max(millisSince(firstNs) / SAMPLES_PER_LIFE, millisSince(beforeNs) * PAUSE_PER_WORK);
                Thread.sleep(Math.max(SHORTEST_PAUSE_MS, Math.min(LONGEST_PAUSE_MS, pause)));
            }
        } catch (InterruptedException allEnded) {
            // The next rank, if there is one, starts another thread.
        }
    }

    private void sample() {
        Map<Integer, Account> running;
        synchronized (this) {
            running = Map.copyOf(accounts);
        }
        Map<Long, List<ProcessStat>> byLeader = ProcessStat.byLeader();
        running.forEach((rank, account) -> {
            List<ProcessStat> processes = byLeader.getOrDefault(account.pid, List.of());
            raise(
                    rank,
                    processes.stream().mapToLong(ProcessStat::cpuMillis).sum(),
                    processes.stream().mapToLong(ProcessStat::peakResidentBytes).sum());
        });
    }

    private synchronized void raise(int rank, long cpuMillis, long peakBytes) {
        accounts.computeIfPresent(
                rank,
                (same, old) -> new Account(
                        old.pid, old.startNs, Math.max(old.cpuMillis, cpuMillis), Math.max(old.peakBytes, peakBytes)));
    }

    private static long millisSince(long thenNs) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - thenNs);
    }
}
