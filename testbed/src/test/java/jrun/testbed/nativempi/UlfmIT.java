package jrun.testbed.nativempi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import jrun.testbed.harness.Cut;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --with-ft ulfm} with the real libraries. {@code survivors.c} explains the ranks' deeds. */
@SystemTest
class UlfmIT {
    private static final String OPEN_MPI_5 = "jrun.testbed.harness.Conda#isAtHand";
    private static final String GOING_ON = "; the job goes on (--with-ft ulfm)";

    @ParameterizedTest
    @EnabledIf(OPEN_MPI_5)
    @CsvSource({
        "-np 5, 3:quit 0:kill2 2:fork, 1 4",
        "'-H n1:2,n2:2,n3 --radix 1', 2:kill1 3:kill2 0:kill3, 1 4",
    })
    void theSurvivorsShrinkAndFinalize(String options, String deeds, String left, Testbed testbed) {
        Result result = start(testbed.cluster(), options, deeds).await();

        assertFinished(result, left);
        assertThat(result.messages()).hasSize(3).allMatch(line -> line.endsWith(GOING_ON));
    }

    @ParameterizedTest
    @EnabledIf(OPEN_MPI_5)
    @CsvSource({"'--radix 1 -H n1:2,n2,n3', KILL", "'-H n1:2,n2,n3', TERM", "'', KILL"})
    void aDaemonIsEnded(String hosts, String signal, Testbed testbed) {
        Site site = testbed.cluster();
        if (hosts.isEmpty()) {
            site.allocate("--nodelist=n1,n2,n3 --ntasks=4");
        }
        Run job = start(site, hosts, "0:wait").awaitOut("ready\n");

        site.host("n1").daemon().signal(signal);

        Result result = job.await();
        assertFinished(result, "2 3");
        assertThat(result.messages()).singleElement().asString().contains("on n1 (ranks 0-1)", GOING_ON);
    }

    @Test
    @EnabledIf(OPEN_MPI_5)
    void aHostIsCutOff(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2");
        Run job = start(site, "--heartbeat-timeout 4s -H n1:2,n2", "2:wait").awaitOut("ready\n");

        Cut cut = new Cut(site, site.host("n2"));

        Result result = job.await();
        assertFinished(result, "0 1");
        assertThat(result.messages()).singleElement().asString().contains("on n2 (rank 2)", GOING_ON);
        cut.mendOnceTheNodeIsClean();
    }

    @ParameterizedTest
    @EnabledIf(OPEN_MPI_5)
    @CsvSource({
        "1:fence2, 137, rank 1 on head exited with status 137",
        "0:kill1 1:kill1 2:kill2, 137, rank 2 on head exited with status 137",
        "1:kill1 2:abort, 42, rank 2 on head aborted",
    })
    void whatIsNotSurvivedIsTheCause(String deeds, int status, String cause, Testbed testbed) {
        Result result = start(testbed.cluster(), "-np 3", deeds).await();

        result.assertStatus(status).assertLines();
        assertThat(result.messages()).last().asString().contains(cause).doesNotContain(GOING_ON);
    }

    /** A crash behind a pipe, or a survivor that gives up, looks just so. */
    @Test
    @EnabledIf(OPEN_MPI_5)
    void aSurvivorThatDoesNotFinalizeHasNotSucceeded(Testbed testbed) {
        Result result =
                start(testbed.cluster(), "-np 2", "1:kill1 0:skip").await().assertStatus(1);
        assertThat(result.messages()).last().asString().contains("rank 0", "MPI_Finalize");

        assertFinished(
                start(testbed.cluster(), "--finalize-optional -np 2", "1:kill1 0:skip")
                        .await(),
                "0");
    }

    /** On a busy machine the news may come before the others reach the fence, and crash them or cut the call short. */
    @Test
    @EnabledIf(OPEN_MPI_5)
    void aDeathInFinalizeDoesNotStrandTheOthers(Testbed testbed) {
        Result result = start(testbed.cluster(), "-H n1:2,n2", "2:final").await();

        assertThat(result.status()).isIn(0, 1, 139);
        assertThat(result.messages()).first().asString().contains("rank 2 on n2", GOING_ON);
    }

    @ParameterizedTest
    @CsvSource({"OPEN_MPI, ./trials idle, libmpi.so", "MPICH, ./trials idle, uses MPICH"})
    void aLibraryWithoutUlfmIsRefused(Family family, String program, String words, Testbed testbed) {
        family.onOneHost(testbed.cluster(), "--with-ft ulfm -np 2 " + program)
                .run()
                .assertFailure(2, "needs Open MPI 5", words);
    }

    private static Run start(Site site, String options, String deeds) {
        return Family.OPEN_MPI_5
                .addProgram(site, "survivors")
                .jrun(("--with-ft ulfm " + options).strip() + " ./survivors " + deeds)
                .start();
    }

    private static void assertFinished(Result result, String left) {
        result.assertStatus(0);
        assertThat(result.lines())
                .filteredOn(line -> line.startsWith("rank "))
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(left.split(" "))
                        .map(rank -> "rank " + rank + " has finished with " + left)
                        .toList());
    }
}
