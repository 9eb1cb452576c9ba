package jrun.testbed.nativempi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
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
        "-np 5, 0:kill1 2:fork 3:quit, 1 4",
        "'-H n1:2,n2:2,n3 --radix 1', 2:kill1 3:kill2 0:kill3, 1 4",
    })
    void theSurvivorsShrinkAndFinalize(String options, String deeds, String left, Testbed testbed) {
        Result result = start(testbed.cluster(), options, deeds).await();

        assertFinished(result, left);
        assertThat(result.messages()).hasSize(3).allMatch(line -> line.endsWith(GOING_ON));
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

    /** Open MPI may crash on the news, if the machine is too busy for the others to reach the fence first. */
    @Test
    @EnabledIf(OPEN_MPI_5)
    void aDeathInFinalizeDoesNotStrandTheOthers(Testbed testbed) {
        Result result = start(testbed.cluster(), "-H n1:2,n2", "2:final").await();

        assertThat(result.status()).isIn(0, 139);
        assertThat(result.messages()).first().asString().contains("rank 2 on n2", GOING_ON);
    }

    @ParameterizedTest
    @CsvSource({
        "OPEN_MPI, ./trials idle, libmpi.so",
        "MPICH, ./trials idle, uses MPICH",
        "MPICH, examples.jar heat, Java"
    })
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
