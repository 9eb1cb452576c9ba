package jrun.daemon.wireup;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import jrun.api.wire.ToDaemon;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.protocol.MpiWait;
import jrun.rml.EventLoop.Timer;

/** What a node's Java ranks have been waiting for in MPI. It tells the launcher when that is worth a look. */
public final class MpiWaits {
    /** A rank reports a wait once it has lasted this long. */
    private static final Duration ALREADY = Duration.ofSeconds(1);

    /** Most waits that last a second are over before this. */
    private static final Duration BEFORE_SEARCH = Duration.ofSeconds(2);

    private final JobChannel channel;
    private final Map<Integer, Wait> waits = new HashMap<>();

    private static final class Wait {
        ToDaemon.Waiting report;
        boolean stalled;
        Timer search = Timer.NONE;
        Timer notice = Timer.NONE;

        Wait(ToDaemon.Waiting report) {
            this.report = report;
        }

        void cancel() {
            search.cancel();
            search = Timer.NONE;
            notice.cancel();
        }
    }

    MpiWaits(JobChannel channel) {
        this.channel = channel;
    }

    public Optional<MpiWait> of(int rank) {
        return Optional.ofNullable(waits.get(rank)).map(wait -> {
            int[] counts = wait.report.traffic();
            return new MpiWait(
                    wait.report.what(),
                    wait.stalled,
                    IntStream.of(wait.report.awaited()).boxed().toList(),
                    IntStream.range(0, counts.length / 3)
                            .mapToObj(i -> new MpiWait.Traffic(counts[3 * i], counts[3 * i + 1], counts[3 * i + 2]))
                            .toList());
        });
    }

    void onReport(int rank, ToDaemon.Waiting report) {
        if (report.what().isEmpty()) {
            onOver(rank);
            return;
        }
        Wait wait = waits.get(rank);
        if (wait == null) {
            wait = new Wait(report);
            waits.put(rank, wait);
            awaitNotice(wait);
        }
        wait.report = report;
        awaitSearch(wait);
    }

    void onOver(int rank) {
        Optional.ofNullable(waits.remove(rank)).ifPresent(Wait::cancel);
    }

    void setSuspended(boolean suspended) {
        for (Wait wait : waits.values()) {
            wait.cancel();
            if (!suspended) {
                awaitNotice(wait);
                awaitSearch(wait);
            }
        }
    }

    private void awaitNotice(Wait wait) {
        Duration rest = channel.launch().stallNotice().minus(ALREADY);
        wait.notice = channel.loop().schedule(rest.isNegative() ? Duration.ZERO : rest, () -> {
            wait.stalled = true;
            channel.report(new JobReport.MpiWaited(channel.job(), true));
        });
    }

    private void awaitSearch(Wait wait) {
        if (wait.report.awaited().length > 0 && wait.search.equals(Timer.NONE)) {
            wait.search = channel.loop().schedule(BEFORE_SEARCH, () -> {
                wait.search = Timer.NONE;
                channel.report(new JobReport.MpiWaited(channel.job(), false));
            });
        }
    }
}
