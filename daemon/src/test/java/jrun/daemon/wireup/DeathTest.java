package jrun.daemon.wireup;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jrun.api.wire.ToDaemon;
import jrun.api.wire.Wire;
import jrun.net.Secret;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.protocol.LocalMessages;
import jrun.protocol.Messenger;
import jrun.protocol.MpiLibrary;
import jrun.protocol.ProcessId;
import jrun.protocol.RankExit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under ULFM, the daemon sees a rank's process end before it has read to the end of the rank's socket. */
class DeathTest implements WireUp.Member {
    private static final JobReport DIED = new JobReport.Died(1, 0);

    private final OneRankPool pool = new OneRankPool();
    private final JobChannel channel = pool.channel(true);
    private final WireUp wireUp = pool.wireUp(channel);

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 137})
    void anExitInsideMpiIsReportedAsADeathAtOnce(int status) throws InterruptedException {
        initialize();

        assertThat(reportsAfterExit(status)).contains(DIED);
    }

    @Test
    void aFailureAfterFinalizeIsNoDeath() throws InterruptedException {
        initialize();
        wireUp.programs().onFinalized(0);

        assertThat(reportsAfterExit(3))
                .contains(new JobReport.FailedAfterMpi(1))
                .doesNotContain(DIED);
    }

    @Test
    @Timeout(30)
    void whatARankSentLastIsReadBeforeItsDeathIsReported(@TempDir Path directory) throws Exception {
        RankSockets sockets = new RankSockets(channel);
        new JavaFrontEnd(channel, wireUp, sockets, directory.toString(), Secret.generate());
        byte[] last = new byte[20_000];
        try (SocketChannel rank =
                SocketChannel.open(UnixDomainSocketAddress.of(directory.resolve(JavaFrontEnd.SOCKET)))) {
            rank.write(Wire.encode(new ToDaemon.Join(Wire.VERSION, 0)));
            rank.write(Wire.encode(new ToDaemon.Mpi(1, false)));
            while (!wireUp.programs().isRunning(0)) {
                pool.run();
            }
            rank.write(Wire.encode(new ToDaemon.Put("last", last)));

            wireUp.onEnded(RankExit.exited(0, 3));

            assertThat(wireUp.get(0, new ProcessId(1, 0), "last")).contains(last);
        } finally {
            sockets.close();
        }
    }

    private void initialize() {
        wireUp.join(0, this);
        wireUp.programs().onInitialized(0, MpiLibrary.JAVA);
    }

    private List<JobReport> reportsAfterExit(int status) throws InterruptedException {
        List<JobReport> reports = new ArrayList<>();
        new Messenger(pool.rml, new LocalMessages())
                .receiveAlways(JobReport.class, (source, report) -> reports.add(report));
        wireUp.onEnded(RankExit.exited(0, status));
        pool.run();
        return reports;
    }

    @Override
    public void onPacket(ProcessId source, byte[] data) {}

    @Override
    public void onDeparted(int[] ranks) {}
}
