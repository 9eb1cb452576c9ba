package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inside real Slurm allocations. Nodes have no ssh keys, so a job launched from one cannot fall back on ssh. */
@SystemTest
class SlurmIT {
    @ParameterizedTest(name = "salloc {0}")
    @CsvSource(
            delimiter = '|',
            value = {
                "-w n[1,3] --ntasks-per-node=2 | n1 n1 n3 n3",
                "-w n[1-3] -n4                 | n1 n1 n2 n3",
                "-w n[1-2] -n2 -c2             | n1 n2",
                "-w n2 -n2 --mem-per-cpu=0     | n2 n2",
            })
    void hostsAndSlotsComeFromTheAllocation(String request, String hosts, Testbed testbed) {
        Site site = testbed.cluster();
        site.allocate(request);

        site.jrun("hostname").run().assertSuccess().assertLines(hosts.split(" "));
    }

    @Test
    void theDaemonsAreOneStep(Testbed testbed) {
        Stage stage = Way.SLURM.stage(testbed);
        Run job = stage.idleRanks("", "");

        stage.site()
                .shell("squeue --noheader --steps --jobs $SLURM_JOB_ID --format %N")
                .run()
                .assertLines("n[1-2]");
        job.signalGroup("INT").await().assertStatus(130);
    }

    @Test
    void aJobMayUsePartOfTheAllocation(Testbed testbed) {
        Site site = testbed.cluster();
        site.allocate("-N3");

        site.shell("jrun -np 1 hostname && jrun -H n3,n2 sh -c 'echo $JRUN_RANK $(hostname)'")
                .run()
                .assertSuccess()
                .assertLines("n1", "0 n3", "1 n2");
    }

    @ParameterizedTest(name = "sbatch {0}")
    @ValueSource(strings = {"--export=ALL", "--export=NONE -c2"})
    void aBatchScriptNeedsNoOption(String options, Testbed testbed) {
        Site site = testbed.cluster();
        site.script(
                "batch",
                "PATH=" + Checkout.JAVA_HOME + "/bin:/usr/bin:/bin\n" + Site.CLUSTER_CHECKOUT
                        + "/bin/jrun examples.jar ring >out 2>err; echo $? >status.new; mv status.new status");

        site.command("sbatch -N2 --ntasks-per-node=2 " + options + " batch")
                .as("bashuser")
                .run()
                .assertSuccess();
        site.awaitFile("status");

        site.shell("cat out; cat err >&2; exit $(<status)")
                .run()
                .assertSuccess()
                .assertLines("token went round 4 ranks");
    }

    @Test
    void aShellInsideAnotherStepStillGetsTheWholeAllocation(Testbed testbed) {
        Site site = testbed.cluster();
        site.allocate("-w n1,n2 --ntasks-per-node=4");

        Result result = site.command("srun -N1 -n1 --ntasks-per-node=1 -c4 jrun hostname")
                .run();

        assertThat(result.assertSuccess().lines()).containsOnly("n1", "n2");
    }

    @Test
    void aStaleAllocationIsAnErrorAndNotAReasonToUseSsh(Testbed testbed) {
        Result result = testbed.cluster()
                .shell("eval \"$(salloc --quiet -N2 bash -c 'export -p' | grep SLURM_)\"; jrun hostname")
                .run();

        result.assertFailure(125, "srun").assertLines();
    }

    @Test
    void anAllocationWithoutSrunIsAnErrorAndNotAReasonToUseSsh(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1 --slurm");
        site.allocate("-N1");

        Result result = site.shell("mount --bind /dev/null \"$(command -v srun)\"; jrun hostname")
                .run();

        assertThat(result.status()).isIn(2, 125);
        result.assertFailure(result.status(), "srun").assertLines();
    }

    @Test
    void aJobIdWithoutItsHostsIsRefused(Testbed testbed) {
        testbed.cluster()
                .jrun("-H n1 hostname")
                .env("SLURM_JOB_ID", "999999")
                .run()
                .assertFailure(2, "SLURM_JOB_NODELIST")
                .assertLines();
    }
}
