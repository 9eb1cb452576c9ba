package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Host;
import jrun.testbed.harness.Io;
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
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs that end because of what a rank did. The harness checks that each leaves nothing behind. */
@SystemTest
class RankEndingsIT {
    /** A child, and a grandchild that has left the rank's session and its family. */
    static final String STRAYS = "sleep 1000 & (setsid sleep 1000 &)\n";

    @ParameterizedTest
    @EnumSource
    void aRankFailsAndItsLastWordsComeBeforeTheVerdict(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);

        Result result = stage.ranks("", STRAYS + """
                        [ $JRUN_RANK = 2 ] || exec sleep 1000
                        seq 20000 >&2; printf 'last words' >&2; exit 7""").run();

        result.assertFailure(7, "rank 2", stage.hostOf(Stage.LAST).name(), "status 7");
        assertThat(result.complaints()).contains("\n20000\nlast words\njrun: ");
    }

    @Test
    void ranksThatFailAlikeAreOneMessage(Testbed testbed) {
        Way.SSH.stage(testbed).ranks("", "exit 3").run().assertFailure(3, "status 3");
    }

    @ParameterizedTest(name = "{0} by {1}")
    @CsvSource({"ONE_HOST, SEGV, 139", "SSH, KILL, 137", "SLURM, TERM, 143", "DEEP_TREE, KILL, 137"})
    void aRankIsKilled(Way way, String signal, int status, Testbed testbed) {
        Stage stage = way.stage(testbed);
        Run job = stage.idleRanks("", "ulimit -c 0; " + STRAYS);

        stage.rank(Stage.LAST).signal(signal);

        Result result = job.await()
                .assertFailure(status, "rank 2", stage.hostOf(Stage.LAST).name(), signal);
        assertThat(result.err()).doesNotContain("memory");
    }

    /** The kernel is played by the test: it counts a victim in the node's /proc/vmstat, and sends the KILL. */
    @Test
    void aRankFallsToTheOutOfMemoryKiller(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2");
        site.write("vmstat", "nr_free_pages 1\noom_kill 0\n");
        site.command("mount --bind vmstat /proc/vmstat")
                .on(site.host("n2"))
                .run()
                .assertSuccess();
        Stage stage = Way.SSH.stage(site);
        Run job = stage.idleRanks("", "");

        site.write("vmstat", "nr_free_pages 1\noom_kill 1\n");
        stage.rank(Stage.LAST).signal("KILL");

        job.await().assertFailure(137, "rank 2", "n2", "memory");
    }

    @ParameterizedTest
    @EnumSource
    void aRankAborts(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);

        Result result = stage.jrun("programs.jar Odd abort").run();

        result.assertFailure(42, "rank 2", stage.hostOf(Stage.LAST).name(), "the matrix is singular");
        assertThat(result.lines()).contains("last words").doesNotContain("through");
    }

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM", "DEEP_TREE"})
    void aRankCannotStartOnOneNode(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        Site site = stage.site();
        Host last = stage.hostOf(Stage.LAST);
        List<Path> links = site.hosts().stream()
                .filter(host -> host != last)
                .map(host -> host.path("/tmp/nap"))
                .toList();
        links.forEach(link -> Io.unchecked(() -> Files.createSymbolicLink(link, Path.of("/bin/sleep"))));

        Result result = stage.jrun("/tmp/nap 1000").run();

        links.forEach(link -> Io.unchecked(() -> Files.deleteIfExists(link)));
        result.assertFailure(127, "rank 2", last.name(), "/tmp/nap");
    }

    @ParameterizedTest
    @EnumSource
    void aStrayThatHoldsStdoutDoesNotHoldTheJob(Way way, Testbed testbed) {
        way.stage(testbed).ranks("", STRAYS + "echo done").run().assertSuccess().assertLines("done", "done", "done");
    }

    @Test
    void norDoesOneThatNeverStopsWriting(Testbed testbed) {
        Way.SSH
                .stage(testbed)
                .shell("$JRUN sh -c 'setsid yes &' >/dev/null")
                .run()
                .assertSuccess();
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_HOST", "DEEP_TREE"})
    void keepGoingLetsTheOthersFinish(Way way, Testbed testbed) {
        Result result = way.stage(testbed).ranks("--keep-going", """
                        [ $JRUN_RANK = 1 ] && touch failing && exit 5
                        until [ -e failing ]; do sleep 0.05; done
                        sleep 1; echo finished""").run();

        result.assertFailure(5, "rank 1").assertLines("finished", "finished");
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_HOST", "DEEP_TREE"})
    @Alone
    void aStalledFenceSaysOnceWhoIsMissing(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        Run job =
                stage.jrun("--stall-notice 3s programs.jar Odd dawdle").start().awaitOut("dawdling");

        int earlier = job.err().length();
        Wait.until("the notice", () -> job.err().substring(earlier).matches("(?s).*fence.*\n"));
        stage.site().write("go", "");

        Result result = job.await().assertStatus(0).assertLines("dawdling", "through", "through", "through");
        assertThat(result.err().substring(earlier)).containsOnlyOnce("jrun: ").contains("rank 2");
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_HOST", "DEEP_TREE"})
    void aFenceFailsAtOnceForARankThatHasLeft(Way way, Testbed testbed) {
        Result result = way.stage(testbed).jrun("programs.jar Odd leave").run();

        assertThat(result.lines()).hasSize(2).allMatch(line -> line.matches("JobException: .*rank 2.*"));
    }
}
