package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Machines that are crowded, oddly laid out, or short of something. */
@SystemTest
class SurroundingsIT {
    @Test
    @Alone
    void fiftyJobsRunAtOnce(Testbed testbed) {
        Site site = testbed.thisMachine();
        List<Run> jobs = IntStream.range(0, 50)
                .mapToObj(n -> site.jrun("-np 1 bash -c", "echo ready; read -r; echo $REPLY")
                        .start())
                .toList();
        jobs.forEach(job -> job.awaitOut("ready"));

        // One by one, so that a job that cleaned up more than its own would be noticed.
        for (int n = 0; n < jobs.size(); n++) {
            jobs.get(n).type(n + "\n").await().assertSuccess().assertLines("ready", Integer.toString(n));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TMPDIR=$TMPDIR/$(printf %0200d 0); mkdir $TMPDIR",
                "TMPDIR=$TMPDIR/$'a b\\xc3\\xa9'; mkdir \"$TMPDIR\"",
                "TMPDIR=/proc",
                "TMPDIR=/does/not/exist"
            })
    void anyTmpdirWillDo(String setUp, Testbed testbed) {
        testbed.thisMachine()
                .shell("own=$TMPDIR; " + setUp
                        + "; jrun -np 2 programs.jar Unclosed && find $own -mindepth 1 -maxdepth 1 -empty -delete")
                .run()
                .assertSuccess()
                .assertLines("rank 0 of 2", "rank 1 of 2");
    }

    @ParameterizedTest(name = "as {0} in {1}")
    @CsvSource({"root, SLURM", "tcshuser, SSH", "fishuser, SSH"})
    void theInstallPathMayHaveSpacesAndQuotes(String user, Way way, Testbed testbed) {
        Requires.programs("tcsh", "fish");

        way.stage(testbed)
                .shell("""
                        install="$PWD/it's my! \\$tools"
                        mkdir "$install" && cp -r /run/cluster/jrun/{bin,launcher/target/lib} "$install"
                        PATH=$install/bin:$PATH; $JRUN programs.jar Unclosed""")
                .as(user)
                .run()
                .assertSuccess()
                .assertLines("rank 0 of 3", "rank 1 of 3", "rank 2 of 3");
    }

    @Test
    void aReadOnlyHomeAndNoSharedMemoryAreNoObstacle(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.hosts()
                .forEach(host -> site.shell("mount -o remount,ro /dev/shm && mount --bind -o ro ~ ~")
                        .on(host)
                        .run()
                        .assertSuccess());

        site.jrun("-H head,n1 programs.jar Unclosed").run().assertSuccess().assertLines("rank 0 of 2", "rank 1 of 2");
    }

    @Test
    void runningOutOfDescriptorsNamesTheLimit(Testbed testbed) {
        Result result = testbed.thisMachine()
                .shell("ulimit -n 100; jrun -np 200 sleep 1000")
                .run();

        assertThat(result.status()).isIn(2, 125);
        result.assertFailure(result.status(), "descriptors", "100", "ulimit -n");
    }

    /** A rank takes five, so with these limits each of them is the one that is refused. */
    @ParameterizedTest
    @ValueSource(strings = {"120", "121", "122", "123", "124"})
    void runningOutOfThreadsNamesTheLimit(String limit, Testbed testbed) {
        Result result = testbed.cluster()
                .shell("ulimit -u " + limit + "; exec jrun -np 200 sleep 1000")
                .as("dashuser")
                .run();

        assertThat(result.status()).isIn(2, 125);
        result.assertFailure(result.status(), "processes", limit, "ulimit -u").assertLines();
    }
}
