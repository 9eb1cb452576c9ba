package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The ranks' stdout and stderr. */
@SystemTest
class OutputIT {
    private static final long MEMORY_LIMIT_MEGABYTES = 200;

    @ParameterizedTest
    @EnumSource
    void anyBytesArriveExactlyAndOnTheirOwnStream(Way way, Testbed testbed) {
        way.stage(testbed).shell("""
                        head -c 20M /dev/urandom >binary; head -c 5M /dev/zero >one-line
                        $JRUN sh -c '[ $JRUN_RANK != 2 ] || { cat binary & cat one-line >&2; wait; }' >out 2>err
                        cmp out binary && tail -c 5M err | cmp - one-line""").run().assertSuccess();
    }

    @ParameterizedTest
    @EnumSource
    void linesStayWholeAndInOrder(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        // A rank that a loaded machine stalls in mid-line is rightly cut, so each write holds whole lines.
        stage.site().script("talk", """
                exec perl -e '$| = 1; print "$ENV{JRUN_RANK} $_ ", "x" x ($_ % 3000), " end\\n" for 1 .. 10000'""");
        Requires.programs("perl");

        String check = """
                        $JRUN ./talk | awk '$2 != ++seen[$1] || $NF != "end" || NF > 4 { print "damaged:", NR; exit }
                                            END { print seen[0], seen[1], seen[2] }'""";
        stage.shell(check).run().assertSuccess().assertLines("10000 10000 10000");
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_HOST", "DEEP_TREE", "POOL"})
    void aPromptShowsWithoutItsNewline(Way way, Testbed testbed) {
        Run job = way.stage(testbed)
                .ranks("", "[ $JRUN_RANK = 0 ] || exit 0; printf 'Name? '; read -r name; printf 'Hello, %s' $name")
                .start()
                .awaitOut("Name? ");

        assertThat(job.type("jrun\n").await().assertSuccess().out()).isEqualTo("Name? Hello, jrun");
    }

    @ParameterizedTest
    @EnumSource
    void aSlowReaderSlowsTheRanksAndCostsNoMemory(Way way, Testbed testbed) {
        Site site = way == Way.ONE_HOST ? testbed.thisMachine() : testbed.cluster();
        // Left to itself, the collector lets garbage pile up by an amount that depends on the machine's load.
        site.export("JRUN_JAVA_OPTIONS", "-Xmx80m");
        Stage stage = way.stage(site);
        site.script("flood", """
                yes "$(seq -s ' ' 30)" | head -c 100M
                touch done$JRUN_RANK
                until [ -e end ]; do sleep 0.1; done""");
        Run job = stage.shell("$JRUN ./flood | { until [ -e read ]; do sleep 0.05; done; wc -c; }")
                .start();

        for (int rank = 0; rank < Stage.RANKS; rank++) {
            stage.rank(rank).awaitBlocked();
            assertThat(site.file("done" + rank)).doesNotExist();
        }
        site.write("read", "");
        IntStream.range(0, Stage.RANKS).forEach(rank -> site.awaitFile("done" + rank));

        assertThat(site.hosts().stream().flatMap(host -> host.processes().stream()))
                .filteredOn(Proc::isJava)
                .isNotEmpty()
                .allSatisfy(jvm -> assertThat(jvm.peakMegabytes()).isLessThan(MEMORY_LIMIT_MEGABYTES));
        site.write("end", "");
        job.await().assertSuccess().assertLines(Integer.toString(300 << 20));
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_HOST", "DEEP_TREE", "POOL"})
    void aReaderThatNeverReadsDoesNotBlockTheEnd(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        Run job = stage.shell("mkfifo pipe; exec $JRUN yes 1<>pipe").start();
        stage.rank(Stage.LAST).awaitBlocked();

        job.signalGroup("TERM").await().assertStatus(143);
    }

    @ParameterizedTest
    @EnumSource
    void headEndsTheJob(Way way, Testbed testbed) {
        Result result = way.stage(testbed).shell("$JRUN yes | head -n 2").run();

        result.assertFailure(141, "broken pipe").assertLines("y", "y");
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_HOST", "SSH", "POOL"})
    void aFullDiskIsAnError(Way way, Testbed testbed) {
        way.stage(testbed).shell("$JRUN echo result >/dev/full").run().assertFailure(125, "No space left");
    }

    @Test
    void closedStandardStreamsDoNoHarm(Testbed testbed) {
        Site site = testbed.thisMachine();

        site.shell("jrun -np 1 sh -c 'cat; echo ran >file' <&- >&- 2>&-; cat file")
                .run()
                .assertLines("ran");
    }
}
