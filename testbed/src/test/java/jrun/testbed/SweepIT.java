package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

@SystemTest
class SweepIT {
    @Test
    void linesAreSplitAsAShellWouldAndNeverExpanded(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write(
                "lines", "\uFEFF# a comment\r\n\r\n-np 1 printf '<%s>\\n' \"a b\" $HOME * '`id`' é\r\n-np 2 echo both");
        site.jrun("--sweep lines -H localhost:2")
                .run()
                .assertSuccess()
                .assertLines("<a b>", "<$HOME>", "<*>", "<`id`>", "<é>", "both", "both");
    }

    @Test
    void itGoesOnPastFailuresAndEndsWithThem(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write("lines", "-np 1 sh -c 'exit 3'\n-np 1 echo 'open\n--bogus true\n-np 9 true\n-np 1 echo last\n");
        assertThat(site.jrun("--sweep lines -H localhost:2")
                        .run()
                        .assertStatus(3)
                        .assertLines("last")
                        .err())
                .contains("line 2: a quote is not closed", "line 3: unknown option", "line 4: too few slots")
                .containsSubsequence("4 of 5 jobs failed", "line 1, status 3", "line 4, status 2");
    }

    @Test
    void linesMayComeFromAPipe(Testbed testbed) {
        testbed.thisMachine()
                .command("bash -c", "jrun -np 1 --sweep <(echo echo piped)")
                .run()
                .assertSuccess()
                .assertLines("piped");
    }

    @Test
    void whatWouldRunInTheWrongWayIsRefused(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write("lines", "jrun -np 1 echo many\n-np 1 echo half \\\n");
        assertThat(site.jrun("--sweep lines")
                        .run()
                        .assertStatus(2)
                        .assertLines()
                        .err())
                .contains("line 1: a line has only the arguments", "line 2: a line cannot be continued");
        site.jrun("--pool -- jrun --sweep lines").run().assertFailure(2, "cannot use a pool's");
        site.shell("jrun --sweep lines --joblog /dev/stdout >out")
                .run()
                .assertFailure(2, "also the file of the jobs' output");
    }

    @Test
    void aStrayIsFoundEvenWhileItForksAndExecs(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.script(
                "job",
                "sleep $1; setsid -f sh -c 'env env env sh -c \"nohup sleep 1000 &\" &' </dev/null >/dev/null 2>&1");
        site.write("lines", "./job 0\n".repeat(30) + "./job 0.3\n".repeat(10));
        site.jrun("--sweep lines -np 1 -H localhost:2").run().assertSuccess();
        site.awaitClean();
    }

    @Test
    void aRecordThatDidNotFitIsTakenBack(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.write("lines", "true\n".repeat(60));
        site.shell("mkdir small && mount -t tmpfs -o size=4k tmpfs small && jrun --sweep lines -np 1"
                        + " --joblog small/log; tail -c 2 small/log; umount small")
                .run()
                .assertFailure(0, "cannot write the joblog", "no space")
                .assertLines("}");
    }

    @Test
    void jobsArePackedOntoSlotsAndTheirOutputStaysApart(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.script("job", """
                echo "$1 begins"; touch "$1"
                until [ -e "$2" ]; do sleep 0.02; done
                seq 30000 | sed "s/^/$1 /\"""");
        site.write("lines", "-np 1 ./job a b\n-np 1 ./job b a\n");
        List<String> lines = site.shell("jrun -H localhost:2 --sweep - <lines")
                .run()
                .assertSuccess()
                .out()
                .lines()
                .toList();
        assertThat(lines).hasSize(60_002);
        assertThat(lines.subList(0, 30_001))
                .allMatch(line -> line.charAt(0) == lines.get(0).charAt(0));
    }

    @Test
    void jobsTakeTurnsOnTheGpus(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.script("job", "mkdir gpu$CUDA_VISIBLE_DEVICES && sleep 0.05 && rmdir gpu$CUDA_VISIBLE_DEVICES");
        site.write("lines", "./job\n".repeat(12));
        site.jrun("--sweep lines -H localhost:6 -np 1 --gpus-per-proc 1")
                .env("CUDA_VISIBLE_DEVICES", "4,7")
                .run()
                .assertSuccess();
    }

    @Test
    void aSweepThatWasKilledResumesWithWhatHadNotSucceeded(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.script("hold", "until [ -e go ]; do sleep 0.05; done; echo three");
        site.write("lines", "echo one\ntest -e go\n./hold\n");
        String words = "--sweep lines --joblog log --resume -np 1 -H localhost:1";
        Run first = site.jrun(words).start();
        site.shell("until [ \"$(cat log 2>/dev/null | wc -l)\" = 2 ]; do sleep 0.05; done")
                .run()
                .assertSuccess();
        first.launcher().signal("KILL");
        first.await().assertStatus(137);
        site.awaitClean();
        site.write("log", Io.read(site.file("log")) + "{\"line\":3,\"command\":\"./ho");
        site.write("go", "");
        site.jrun(words).run().assertFailure(0, "skipped 1 line").assertLines("three");
        assertThat(Io.read(site.file("log")).lines()).hasSize(4).allMatch(line -> line.endsWith("}"));
        site.write("lines", "echo changed\ntest -e go\n./hold\n");
        site.jrun(words).run().assertFailure(0, "skipped 2 lines").assertLines("changed");
        site.jrun("--sweep lines --joblog lines").run().assertFailure(2, "lines:1: this is no record");
    }

    @Test
    void aLostHostsJobsAreRunAgain(Testbed testbed) {
        Site site = testbed.cluster();
        site.script("job", "touch \"on-$(hostname)\"; until [ -e go ]; do sleep 0.05; done; echo \"$1 $(hostname)\"");
        site.write("lines", "./job a\n./job b\n./job c\n");
        Run sweep = site.jrun("--sweep lines --max-restarts 1 -np 1 -H n1,n2").start();
        site.awaitFile("on-n1");
        site.awaitFile("on-n2");
        site.host("n2").daemon().signal("KILL");
        sweep.awaitErr("n2 left the sweep");
        site.write("go", "");
        sweep.await().assertStatus(0).assertLines("a n1", "b n1", "c n1");
    }

    /** With a heap in which the lines would not fit together. */
    @Test
    void aLineLeavesNothingBehind(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write(
                "lines",
                IntStream.range(0, 800)
                        .mapToObj(i -> "true " + "x".repeat(50_000) + i)
                        .collect(Collectors.joining("\n")));
        site.jrun("--sweep lines -np 1 --joblog log")
                .env("JRUN_JAVA_OPTIONS", "-Xmx32m")
                .run()
                .assertSuccess();
        assertThat(Io.read(site.file("log")).lines()).hasSize(800);
    }
}
