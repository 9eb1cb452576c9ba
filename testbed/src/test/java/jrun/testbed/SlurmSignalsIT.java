package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The signals that Slurm sends to a job's steps. This cluster's Slurm sends them to every process. With cgroups it
 * sends them to the tasks alone, which the tests do by hand.
 */
@SystemTest
class SlurmSignalsIT {
    /** It has no child, since one that died of the signal could end the script first. */
    private static final String RANK = """
            exec 3<> <(:)
            for name in USR1 TERM URG 34; do trap "echo got $name" $name; done
            trap 'echo saved; exit 0' USR2
            [[ $JRUN_RANK != "$FRAGILE" ]] || trap - TERM
            echo ready
            while :; do read -r -t 0.1 -u 3; done
            """;

    @ParameterizedTest(name = "{1} on {0} nodes")
    @CsvSource({"1, USR1", "2, USR1", "1, TERM", "2, URG", "1, 34"})
    void eachRankOfABatchJobGetsItOnce(int nodes, String signal, Testbed testbed) {
        Site site = testbed.cluster();
        site.script("rank", RANK);
        site.script("batch", "jrun ./rank & echo $! >launcher; wait $!; echo status $?");
        String job = site.command("sbatch --parsable -o log -w n[1-" + nodes + "] -n2 batch")
                .run()
                .out()
                .strip();
        awaitInLog(site, "ready", 2);

        site.command("scancel --signal=" + signal + " " + job + ".0").run().assertSuccess();
        awaitInLog(site, "got " + signal, 2);
        // This one goes the long way, so a second copy of the first would come before it.
        site.shell("kill -USR2 $(<launcher)").on(site.host("n1")).run().assertSuccess();
        awaitInLog(site, "status", 1);

        assertThat(Io.read(site.file("log")).lines())
                .containsExactlyInAnyOrder(
                        "ready", "ready", "got " + signal, "got " + signal, "saved", "saved", "status 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"USR1", "TERM"})
    void oneThatReachesOnlyTheTasksIsPassedOn(String signal, Testbed testbed) {
        Stage stage = Way.SLURM.stage(testbed);
        Run job = stage.ranks("", RANK).start().awaitOut("ready", Stage.RANKS);

        for (String node : List.of("n1", "n2")) {
            stage.site().host(node).daemon().parent().orElseThrow().signal(signal);
        }
        job.awaitOut("got " + signal, Stage.RANKS).launcher().signal("USR2");

        assertThat(Result.occurrences(job.await().assertSuccess().out(), "got "))
                .isEqualTo(Stage.RANKS);
    }

    @Test
    void afterItsTermSlurmDecidesHowLongRanksHave(Testbed testbed) {
        Stage stage = Way.SLURM.stage(testbed);
        Run job = terminatedWithRank0Dead(stage);

        Proc survivor = stage.rank(Stage.LAST);
        Wait.throughout("the survivor's life", Duration.ofSeconds(2), survivor::isAlive);
        job.launcher().signal("USR2");

        Result result = job.await().assertFailure(143, "rank 0", "Slurm had sent TERM");
        assertThat(result.lines())
                .filteredOn(line -> !line.equals("ready"))
                .containsExactly("got TERM", "got TERM", "saved", "saved");
    }

    @Test
    void theUserCanStillEndThem(Testbed testbed) {
        Run job = terminatedWithRank0Dead(Way.SLURM.stage(testbed));

        Result result = job.signalGroup("INT").await();

        assertThat(result.status()).isIn(130, 143);
        assertThat(result.out()).doesNotContain("saved");
    }

    @Test
    void ranksDoNotOutliveALauncherThatIsKilledMeanwhile(Testbed testbed) {
        Stage stage = Way.SLURM.stage(testbed);
        Run job = terminatedWithRank0Dead(stage);
        Proc survivor = stage.rank(Stage.LAST);

        job.launcher().signal("KILL");

        Wait.until("the survivor's end", () -> !survivor.isAlive());
    }

    private static Run terminatedWithRank0Dead(Stage stage) {
        Run job = stage.ranks("--kill-grace 500ms -x FRAGILE=0", RANK).start().awaitOut("ready", Stage.RANKS);
        stage.site().shell("scancel --signal=TERM $SLURM_JOB_ID.0").run().assertSuccess();
        return job.awaitOut("got TERM", 2);
    }

    private static void awaitInLog(Site site, String text, int times) {
        site.awaitFile("log");
        Wait.until(
                times + " of '" + text + "' in the log",
                () -> Result.occurrences(Io.read(site.file("log")), text) >= times);
    }
}
