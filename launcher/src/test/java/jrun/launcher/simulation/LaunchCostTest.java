package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * What a job costs that starts one or two ranks on each host, with {@code --tree-launch}. Hosts have names and slots
 * that follow no pattern, and ranks end at different times. {@code -Ddaemons=1000,10000,100000} prints the table.
 */
class LaunchCostTest {
    private static final int RADIX = 64;

    private record Cost(
            long bytes, long messages, long rootBytes, int links, int mostLinks, int logins, Duration started) {}

    @Test
    void tenTimesTheHostsCostAtMostTwelveTimesTheBytes() throws Exception {
        Cost last = null;
        for (String daemons : System.getProperty("daemons", "300,3000").split(",", -1)) {
            Cost cost = measure(Integer.parseInt(daemons));
            if (System.getProperty("daemons") != null) {
                System.out.println(daemons + " daemons: " + cost);
            }
            assertThat(cost.links).isEqualTo(RADIX);
            assertThat(cost.logins).isEqualTo(RADIX);
            if (last != null) {
                assertThat((double) cost.bytes / last.bytes).isLessThanOrEqualTo(12);
                assertThat((double) cost.rootBytes / last.rootBytes).isBetween(5.0, 12.0);
            }
            last = cost;
        }
    }

    private static Cost measure(int daemons) throws Exception {
        Scenario scenario = Scenario.irregular(daemons, RADIX)
                .with("--tree-launch")
                .running(rank -> List.of(Step.work(Duration.ofMillis(2000 + rank * 7919L % 1000))));
        Simulation run = new Simulation(scenario, 0, Simulation.Mode.STEADY).runUntil(Stage.RUNNING);
        Duration started = Duration.ofNanos(run.world().scheduler().nowNs());
        int links = run.launcher().openLinks();
        long rootBytes = Footprint.of(run.runtime());

        assertThat(run.finish().causes()).isEmpty();
        Collection<Station> all = run.world().stations().values();
        return new Cost(
                all.stream().mapToLong(Station::bytesSent).sum(),
                all.stream().mapToLong(Station::messagesSent).sum(),
                rootBytes,
                links,
                run.launcher().mostLinks(),
                run.cluster().loginsOfTheLauncher(),
                started);
    }
}
