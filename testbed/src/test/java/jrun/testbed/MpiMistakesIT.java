package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import org.junit.jupiter.api.Test;

/** What a user of package mpi is told of a mistake. */
@SystemTest
class MpiMistakesIT {
    private static final String PROGRAM = " programs.jar MpiMistakes ";
    private static final String WRONG_TAG = "rank 1 waits for tag 7 from rank 0, which has sent it tag 8";

    @Test
    void aMainThreadThatDiesFailsItsRankDespiteAThreadPool(Testbed testbed) {
        Result result = testbed.thisMachine()
                .jrun("-np 2" + PROGRAM + "main-dies")
                .allowingStackTrace()
                .run();

        assertThat(result.assertFailure(1, "rank 1 on ").err()).contains("IllegalStateException: bad input");
    }

    @Test
    void aDeadlockIsCalledOneAndShown(Testbed testbed) {
        Site site = testbed.cluster();
        Run job = site.jrun("--stall-notice 1h -H n1,n2:2" + PROGRAM + "wrong-tag")
                .start()
                .awaitErr("deadlock");
        String id = site.jrun("--ps").run().lines().get(1).split(" ", 2)[0];

        assertThat(job.awaitErr(WRONG_TAG).err()).contains("rank 0 waits for tag 7 from rank 1\n");
        Wait.until(
                "the third rank's wait",
                () -> Result.occurrences(site.jrun("--ps " + id).run().out(), "deadlocked") == 3);
        assertThat(site.jrun("--ps " + id).run().out()).containsPattern("\n2 +n2 .* deadlocked .* rank 0 in bcast\n");
        assertThat(site.jrun("--stacks").run().assertSuccess().out())
                .contains(WRONG_TAG, "MpiMistakes.main")
                .doesNotContain("pool-");
        job.signalGroup("INT").await().assertStatus(130);
    }

    @Test
    void aWaitThatOutlastsHeartbeatsIsNamedAndIsNoDeadlock(Testbed testbed) {
        Run job = testbed.cluster()
                .jrun("--stall-notice 3s --heartbeat-timeout 15s -H n1,n2" + PROGRAM + "slow")
                .start()
                .awaitErr("running, not finalized");

        assertThat(job.type("x").await().assertStatus(0).err())
                .contains("a rank has waited 3s in MPI:\n  rank 1 waits for rank 0 in bcast\n  rank 0 on ")
                .doesNotContain("deadlock");
    }

    @Test
    void collectivesThatDisagreeFailWhenChecked(Testbed testbed) {
        testbed.cluster()
                .jrun("--mpi-check -H n1,n2" + PROGRAM + "different-ops")
                .allowingStackTrace()
                .run()
                .assertFailure(
                        40,
                        "rank 0 calls allReduce of 4 bytes with SUM on INT,"
                                + " but rank 1 calls allReduce of 4 bytes with MAX");
    }
}
