package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

/** Real PyTorch, with gloo. */
@SystemTest
class TrainingIT {
    private static Site withScript(Site site) {
        Requires.programs("torchrun");
        site.export("PYTHON_EXEC", "/usr/bin/python3");
        site.write("train.py", Io.read(Checkout.ROOT.resolve("examples/python/train.py")));
        return site;
    }

    @Test
    void aModelIsTrainedToTheEndThroughTheLossOfRankZerosHost(Testbed testbed) {
        Site site = withScript(testbed.cluster());
        site.write("held.py", """
                import os, runpy, sys
                print("port", os.environ["MASTER_PORT"], "run", os.environ["TORCHELASTIC_RUN_ID"])
                if os.environ["TORCHELASTIC_RESTART_COUNT"] == "0":
                    sys.argv.append("600")
                runpy.run_path("train.py")
                """);
        Run job = site.jrun("--framework torch --max-restarts 1 -H n1,n2,n3 -np 2 held.py")
                .allowingStackTrace()
                .start()
                .awaitOut("step 0 on 2 ranks");

        site.host("n1").daemon().signal("KILL");

        Result result = job.await().assertStatus(0);
        assertThat(result.err()).contains("restart 1 of 1, without n1");
        assertThat(result.lines()).containsOnlyOnce("step 0 on 2 ranks").endsWith("y = 3.00 x + 2.00");
        List<String> starts =
                result.lines().stream().filter(line -> line.startsWith("port")).toList();
        assertThat(starts.stream().map(line -> line.split(" ", -1)[3]).distinct())
                .hasSize(1);
        assertThat(starts).hasSize(4);
    }

    @Test
    void ranksFindEachOtherWhereNamesAndAddressesMislead(Testbed testbed) {
        Site site = withScript(testbed.cluster("--nodes 2 --network twins --network loopback-name"));

        assertThat(site.jrun("--framework torch -H n1,n2 train.py")
                        .run()
                        .assertSuccess()
                        .lines())
                .endsWith("y = 3.00 x + 2.00");
    }

    @Test
    void ranksGetWhatTorchrunWouldGiveThem(Testbed testbed) {
        String names = "$RANK $WORLD_SIZE $LOCAL_RANK $LOCAL_WORLD_SIZE $GROUP_RANK $GROUP_WORLD_SIZE $MASTER_ADDR"
                + " ${OMP_NUM_THREADS:-any}";
        testbed.cluster()
                .jrun("--framework torch -H n2:2,n1 sh -c", "echo " + names)
                .env("RANK", "9")
                .run()
                .assertSuccess()
                .assertLines(
                        "0 3 0 2 0 2 10.128.128.2 1", "1 3 1 2 0 2 10.128.128.2 1", "2 3 0 1 1 2 10.128.128.2 any");
    }

    @Test
    void jaxCanWorkOutTheCoordinatorEitherWay(Testbed testbed) {
        String oldWay = "uri=$OMPI_MCA_orte_hnp_uri; echo 10.128.128.1:$((${uri%%.*} / 4096 % 4096 + 61440))";
        Result result = testbed.cluster()
                .jrun("--framework jax -H n1,n2 sh -c", oldWay + "; echo $JAX_COORDINATOR_ADDRESS")
                .run();

        assertThat(result.assertSuccess().lines())
                .hasSize(4)
                .containsOnly(result.lines().get(0));
    }

    @Test
    void aHostThatCannotReachRankZerosIsNamed(Testbed testbed) {
        testbed.cluster("--nodes 2 --network islands")
                .jrun("--framework torch --connect-timeout 2s -H n1,n2 true")
                .run()
                .assertFailure(125, "n2", "no address leads to n1, where rank 0 runs", "10.128.128.1");
    }
}
