package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The other tests mean something only if the cluster is as awkward as it says, and the harness's checks can fail. */
@SystemTest
class HarnessIT {
    private static final String STRAY = "setsid sleep 1000 >/dev/null 2>&1 & ";

    @Test
    void leftoversOnThisMachineAreFound(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.shell(STRAY + "echo $! >pid; mkdir $TMPDIR/litter").run().assertSuccess();

        assertThatThrownBy(() -> site.awaitClean(Duration.ofSeconds(1))).hasMessageContainingAll("process", "litter");
        site.shell("kill $(<pid); rmdir $TMPDIR/litter").run().assertSuccess();
    }

    @Test
    void leftoversOnANodeAreFound(Testbed testbed) {
        Site site = testbed.cluster();
        site.command("ssh n2", STRAY + "echo $! >/dev/shm/litter").run().assertSuccess();

        assertThatThrownBy(() -> site.awaitClean(Duration.ofSeconds(1)))
                .hasMessageContainingAll("n2: process", "n2: file /dev/shm/litter");
        site.command("ssh n2", "kill $(</dev/shm/litter); rm /dev/shm/litter")
                .run()
                .assertSuccess();
    }

    @Test
    void aStackTraceIsFound() {
        try (Testbed testbed = new Testbed()) {
            testbed.thisMachine().command("java -jar programs.jar Missing").run();

            assertThatThrownBy(testbed::verify).hasMessageContaining("stack trace");
        }
    }

    @Test
    void theTerminalHasJobControl(Testbed testbed) {
        Run terminal = testbed.cluster().terminal();

        terminal.type("sh -c 'echo $((6 * 7)); exec sleep 1000'\n").awaitOut("42");
        terminal.type("\032").awaitOut("Stopped");
        terminal.type("kill -KILL %1; wait; exit 3\nexit 3\n").await().assertStatus(3);
    }

    @Test
    void noHostHasAWayOut(Testbed testbed) {
        Site site = testbed.cluster();
        site.hosts()
                .forEach(host -> site.shell("ip -4 route show default; ip -6 route show default")
                        .on(host)
                        .run()
                        .assertSuccess()
                        .assertLines());
    }

    @ParameterizedTest(name = "{0}: {1} is {2} from n1")
    @CsvSource({
        "decoys, 10.128.0.4/22, answered",
        "decoys, 10.128.1.3/22, dropped",
        "decoys, 10.128.2.1/22, refused",
        "decoys, 10.128.3.2/22, silent",
        "maze, 10.0.0.4/22, dropped",
        "strangers, 172.17.0.1/12345, answered",
        "firewall, 10.128.0.4/49999, dropped",
        "firewall, 10.128.0.4/50000, refused",
        "islands, 10.128.128.2/50000, dropped",
    })
    void theNetworksAreAwkward(String network, String target, String outcome, Testbed testbed) {
        Site site = testbed.cluster(Testbed.USUAL_CLUSTER + " --network " + network);
        // Only the outcomes that are defined by silence are cut short.
        String patience = outcome.equals("dropped") || outcome.equals("silent") ? "0.5" : "50";
        String dial = "echo dropped; exec 3<>/dev/tcp/" + target + " || exec echo refused;"
                + " echo silent; read -r <&3; echo answered";

        assertThat(site.command("timeout " + patience + " bash -c", dial)
                        .on(site.host("n1"))
                        .run()
                        .lines())
                .endsWith(outcome);
    }
}
