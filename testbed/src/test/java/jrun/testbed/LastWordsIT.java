package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

/** What ranks do and say on their way out is not cut short, and what users have is not overwritten. */
@SystemTest
class LastWordsIT {
    /** Takes longer to save its work than the drain would allow a stray. */
    private static final String SAVES_SLOWLY =
            "trap 'sleep 1; echo saved; exit' TERM; echo up; while :; do sleep 0.05 & wait; done";

    @Test
    void aProgramUnderAWrapperGetsTheWholeGrace(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.script("program", SAVES_SLOWLY);
        Run job = site.jrun("-np 1 --kill-grace 10m sh -c", "./program; echo unreached")
                .start()
                .awaitOut("up");

        job.signalGroup("INT").await().assertFailure(130).assertLines("up", "saved");
    }

    @Test
    void aDaemonThatIsSentTermStillDeliversItsRanksOutput(Testbed testbed) {
        Site site = testbed.cluster();
        Run job = site.jrun("-H n1 --kill-grace 10m bash -c", SAVES_SLOWLY)
                .start()
                .awaitOut("up");

        site.host("n1").daemon().signal("TERM");

        job.await().assertFailure(125, "n1", "TERM").assertLines("up", "saved");
    }

    @Test
    @Alone
    void outputThatTheTimeLimitDropsIsNoSuccess(Testbed testbed) {
        Result result = testbed.thisMachine()
                .shell("mkfifo pipe; exec 3<>pipe; jrun -np 1 --timeout 2s seq 100000 >pipe")
                .run();

        result.assertFailure(124, "time limit", "dropped");
    }

    @Test
    void preloadingNeverReplacesAFileOfTheUsers(Testbed testbed) throws Exception {
        Site site = testbed.cluster();
        site.shell("mkdir other; echo mine >in.txt; echo theirs >other/in.txt")
                .run()
                .assertSuccess();

        site.jrun("-H n1 --preload-files in.txt cat in.txt").run().assertSuccess();
        site.jrun("-H n1 --preload-files other/in.txt cat in.txt").run().assertFailure(125, "overwrite", "in.txt");

        assertThat(Files.readString(site.file("in.txt"))).isEqualTo("mine\n");
    }
}
