package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Io;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

/** Jobs that spawn, through {@code jrun.api}. The simulation has their faults, and {@code SpawnIT} native MPI. */
@SystemTest
class FamiliesIT {
    private static final String HOSTS = "--radix 1 -H n1,n2,n3 -np 1 ";

    @Test
    void childrenOnNewHostsAreHeardTaggedAndRecorded(Testbed testbed) {
        Site site = testbed.cluster();

        site.jrun(HOSTS + "--tag-output --events events programs.jar Kin work")
                .run()
                .assertSuccess()
                .assertLines(
                        "[1,0]<stdout>: refused: true",
                        "[1,0]<stdout>: child 0 has 3145728",
                        "[1,0]<stdout>: child 1 has 3145729",
                        "[1,0]<stdout>: the children ended with 0");

        assertThat(Io.read(site.file("events")))
                .containsPattern("\"spawned_job_started\",.*\"ranks\":2,\"hosts\":\\[\"n2\",\"n3\"],"
                        + "\"job\":3,\"parent_job\":1,\"parent_rank\":0")
                .containsPattern("\"spawned_rank_ended\",\"rank\":1,\"host\":\"n3\",\"status\":0.*\"job\":3")
                .contains("\"spawned_job_ended\",\"status\":0,\"job\":3");
    }

    @Test
    void aChildsFailureEndsItsParentUnlessThatHasDisconnected(Testbed testbed) {
        Site site = testbed.thisMachine();

        Result connected =
                site.jrun("-np 1 programs.jar Kin fail").run().assertFailure(5, "job 3: rank 1 on ", "status 5");
        Result apart = site.jrun("-np 1 programs.jar Kin fail-apart").run().assertFailure(5, "job 3: rank 1 on ");

        assertThat(connected.out()).doesNotContain("the children ended");
        assertThat(apart.lines()).contains("the children ended with 5");
    }

    @Test
    void childrenAreShownAndInterrupted(Testbed testbed) {
        Site site = testbed.cluster();
        site.allocate("--nodes=3 --ntasks-per-node=1");
        Run job = site.jrun("-np 1 --output-directory out programs.jar Kin idle")
                .start()
                .awaitOut("ready", 2);

        String row = site.jrun("--ps").run().assertSuccess().lines().get(1);
        assertThat(row).containsPattern("running +3 +n\\[1-3]");
        assertThat(site.jrun("--ps " + row.split(" ", 2)[0])
                        .run()
                        .assertSuccess()
                        .out())
                .containsPattern("JOB +RANK.*\\n1 +0 +n1 .*\\n3 +0 +n2 .* [1-9]\\d+ MiB\\n3 +1 +n3 ");
        assertThat(site.jrun("--stacks").run().assertSuccess().out())
                .containsPattern("(?s)job 1:.*Kin.beParent.*job 3:.*Kin.beChild");

        job.signalGroup("INT").await().assertFailure(130, "interrupted");
        assertThat(Io.read(site.file("out/3/rank.1/stdout"))).isEqualTo("ready\n");
    }

    @Test
    void jobsOfAPoolFindEachOtherByName(Testbed testbed) {
        testbed.thisMachine()
                .jrun(
                        "--pool -H localhost:2 -- sh -c",
                        "jrun -np 1 programs.jar Kin client & jrun -np 1 programs.jar Kin server; wait")
                .run()
                .assertSuccess()
                .assertLines("the server says hello", "the client ended with 0");
    }
}
