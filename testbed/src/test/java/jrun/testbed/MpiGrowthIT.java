package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Package mpi across jobs, and after a death. Its module's tests have the breadth. */
@SystemTest
class MpiGrowthIT {
    private static final String PROGRAM = " programs.jar MpiGrowth ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 2                          | head, head, head, head
            --encrypt -H n1:3,n2 -np 2     | n1, n1, n1, n2
            """)
    void aJobSpawnsAndSharesAWindowAndAFileWithItsChildren(String options, String hosts, Testbed testbed) {
        Site site = testbed.cluster();

        Result result = site.jrun(options + PROGRAM + "parent").run().assertSuccess();

        assertThat(result.lines().get(0)).startsWith("class 50: cannot spawn: ").contains("nowhere");
        assertThat(result.lines()).endsWith("sum 6", "hosts [" + hosts + "]");
        assertThat(site.file("order")).hasContent("abcd");
    }

    @Test
    void jobsOfAPoolMeetAtAPublishedPort(Testbed testbed) {
        String client = "jrun -H n1,n2" + PROGRAM + "client </dev/null";

        testbed.cluster()
                .jrun(
                        "--pool -H n1:2,n2 -- sh -c",
                        "jrun -H n1" + PROGRAM + "server | { read word; " + client + "; cat; }")
                .run()
                .assertSuccess()
                .assertLines("hosts [n1, n1, n2]");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void survivorsShrinkAndSpawnAReplacement(boolean wholeHost, Testbed testbed) {
        Site site = testbed.cluster();
        Run job = site.jrun("--with-ft ulfm -H n1:2,n2,n3 -np 3" + PROGRAM + "survive")
                .start()
                .awaitOut("ready", 3);

        (wholeHost ? site.host("n2").daemon() : site.host("n2").rank(2)).signal("KILL");

        Result result = job.await().assertStatus(0);
        assertThat(result.lines()).endsWith("class 75, failed 1", "hosts [n1, n1, n3]");
        assertThat(result.err()).contains("n2", "the job goes on");
    }
}
