package jrun.launcher.simulation;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import jrun.launcher.cli.Settings;
import jrun.protocol.JobReport;
import jrun.protocol.Message;
import jrun.protocol.json.Json;
import jrun.protocol.spec.SharedSpec;

/**
 * What all parts of one simulation share.
 *
 * @param latency the longest that anything takes from one host to another
 * @param stations by their names in the pool
 */
record World(
        Scheduler scheduler,
        Scenario scenario,
        Settings settings,
        Duration latency,
        Map<Integer, Station> stations,
        List<SimulatedJob> jobs,
        Timeline timeline) {
    /** A job's one argument is its index here. */
    SimulatedJob jobOf(SharedSpec spec) {
        return jobs.get(Integer.parseInt(spec.programs().get(0).arguments().get(0)));
    }

    /** By its number in the pool. */
    SimulatedJob job(int number) {
        return jobs.stream().filter(job -> job.has(number)).findFirst().orElseThrow();
    }

    void onDaemonSaid(byte[] payload) {
        try {
            if (Json.fromMessage(Message.class, ByteBuffer.wrap(payload)) instanceof JobReport.Changes changes) {
                job(changes.job()).oracle(changes.job()).onReported(changes.exits());
            }
        } catch (ProtocolException partOfAFence) {
            // It is no message.
        }
    }
}
