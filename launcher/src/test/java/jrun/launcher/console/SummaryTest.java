package jrun.launcher.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import jrun.protocol.RankExit;
import jrun.protocol.Usage;
import org.junit.jupiter.api.Test;

class SummaryTest {
    private final Summary summary = new Summary();

    private void end(int rank, long wallMillis, long cpuMillis, long mebibytes) {
        summary.record(new Event.RankEnded(
                rank,
                "n" + (1 + rank / 4),
                0,
                RankExit.Manner.EXITED,
                Optional.of(new Usage(wallMillis, cpuMillis, mebibytes << 20))));
    }

    @Test
    void ranksNearTheMedianAreFoldedAndEachKindOfOutlierHasARow() {
        for (int rank = 7; rank >= 0; rank--) {
            end(rank, 60_000 + rank * 10, rank == 2 ? 1000 : 58_000, rank > 5 ? 900 : 200 + rank);
        }

        assertThat(summary.table()).contains("""
                summary:
                  ranks    hosts   wall time      CPU time  peak memory
                  0-1,3-5  n[1-2]  60.00-60.05 s  58.00 s   200-205 MiB
                  6-7      n2      60.06-60.07 s  58.00 s   900 MiB      high peak memory
                  2        n1      60.02 s        1.00 s    202 MiB      low CPU time""");
    }

    @Test
    void smallDifferencesMakeNoOutlierAndEarlierAttemptsDoNotCount() {
        end(9, 1, 1, 9000);
        summary.record(new Event.JobStarted("id", 2, List.of("n1")));
        end(0, 10, 0, 1);
        end(1, 300, 200, 9);

        assertThat(summary.table().orElseThrow()).endsWith("0-1    n1     0.01-0.30 s  0.00-0.20 s  1-9 MiB");
    }
}
