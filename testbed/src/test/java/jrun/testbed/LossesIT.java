package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import jrun.testbed.harness.Cut;
import jrun.testbed.harness.Gate;
import jrun.testbed.harness.Proc;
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
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs that lose a part of jrun itself. The harness checks that both sides clean up. */
@SystemTest
class LossesIT {
    private static final String QUICK_TO_NOTICE = "--heartbeat-timeout 4s";

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource({"SSH, n2", "SLURM, n2", "DEEP_TREE, n3", "DEEP_TREE, n1"})
    void aDaemonIsKilled(Way way, String host, Testbed testbed) {
        Stage stage = way.stage(testbed);
        Run job = stage.idleRanks("", RankEndingsIT.STRAYS);

        stage.site().host(host).daemon().signal("KILL");

        job.await().assertFailure(125, "daemon", host);
    }

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM", "DEEP_TREE"})
    void aDaemonIsFrozen(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        Run job = stage.idleRanks(QUICK_TO_NOTICE, RankEndingsIT.STRAYS);

        stage.site().host("n2").daemon().signal("STOP");

        job.await().assertFailure(125, "daemon", "n2");
    }

    @ParameterizedTest
    @EnumSource
    void theLauncherIsKilled(Way way, Testbed testbed) {
        Run job = way.stage(testbed).idleRanks("", RankEndingsIT.STRAYS);

        job.launcher().signal("KILL");

        job.await().assertStatus(137);
    }

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM", "DEEP_TREE"})
    void aNodeIsCutOff(Way way, Testbed testbed) {
        Site site = testbed.privateCluster(way == Way.SLURM ? "--nodes 2 --slurm" : "--nodes 3");
        Run job = way.stage(site).idleRanks(QUICK_TO_NOTICE, RankEndingsIT.STRAYS);

        Cut cut = new Cut(site, site.host("n2"));

        job.await().assertFailure(125, "n2");
        cut.mendOnceTheNodeIsClean();
    }

    @Test
    void srunIsKilled(Testbed testbed) {
        Run job = Way.SLURM.stage(testbed).idleRanks("", RankEndingsIT.STRAYS);

        job.process("srun").signal("KILL");

        job.await().assertFailure(125, "srun");
    }

    @Test
    void theAllocationIsCancelled(Testbed testbed) {
        Stage stage = Way.SLURM.stage(testbed);
        Run job = stage.idleRanks("", RankEndingsIT.STRAYS);

        stage.site().shell("scancel $SLURM_JOB_ID").run().assertSuccess();

        // Slurm signals daemons and ranks alike, so either may be the first to go.
        Result result = job.await();
        assertThat(result.status()).isIn(125, 137, 143);
        assertThat(result.messages()).hasSize(1);
    }

    @Test
    void aBatchJobIsCancelled(Testbed testbed) {
        Site site = testbed.cluster();
        site.script("batch", "jrun bash -c '" + RankEndingsIT.STRAYS + "touch ready$JRUN_RANK; sleep 1000'");
        String id = site.command("sbatch --parsable -N2 -n2 batch")
                .run()
                .assertSuccess()
                .out();
        site.awaitFile("ready0");
        site.awaitFile("ready1");

        site.command("scancel " + id).run().assertSuccess();

        site.awaitClean();
    }

    @Test
    void aDaemonIsKilledWhileAnotherIsStillStarting(Testbed testbed) {
        Site site = testbed.cluster();
        Gate gate = new Gate(site, "n2");
        Run job = site.jrun(gate.option() + " -H n1,n2 true").start();
        gate.awaitArrival();

        site.host("n1").daemon().signal("KILL");

        gate.open();
        job.await().assertFailure(125, "n1");
    }

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM"})
    void theLauncherIsKilledDuringStartUp(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        Gate gate = new Gate(stage.site(), "n2");
        Run job = stage.jrun(gate.option() + " sleep 1000").start();
        gate.awaitArrival();

        job.launcher().signal("KILL");
        gate.open();

        job.await().assertStatus(137);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource({"SSH, daemon", "DEEP_TREE, daemon", "ONE_HOST, launcher", "SLURM, launcher"})
    void oneIsKilledDuringCleanUp(Way way, String victim, Testbed testbed) {
        Stage stage = way.stage(testbed);
        Run job = stage.idleRanks(
                "--kill-grace 10m",
                RankEndingsIT.STRAYS + "trap 'echo stubborn; until [ -e go ]; do sleep 0.05; done; exit' TERM");
        stage.rank(0).signal("KILL");
        job.awaitOut("stubborn", 2);

        (victim.equals("launcher") ? job.launcher() : stage.site().host("n1").daemon()).signal("KILL");
        stage.site().write("go", "");

        Result result = job.await().assertStatus(137);
        if (victim.equals("daemon")) {
            assertThat(result.messages()).first().asString().contains("rank 0");
        }
    }

    /** As under {@code scontrol suspend} or on a laptop that sleeps: everything stops, for longer than the timeout. */
    @Test
    void aJobThatWasSuspendedAsAWholeCarriesOn(Testbed testbed) {
        Stage stage = Way.DEEP_TREE.stage(testbed);
        Run job = stage.idleRanks(QUICK_TO_NOTICE, "trap 'echo alive; exit' USR1");
        List<Proc> jvms = new ArrayList<>(List.of(job.launcher()));
        stage.site().hosts().forEach(host -> jvms.addAll(host.daemons()));

        jvms.forEach(jvm -> jvm.signal("STOP"));
        stage.site().command("sleep 6").run();
        jvms.forEach(jvm -> jvm.signal("CONT"));

        job.launcher().signal("USR1");
        assertThat(job.await().assertSuccess().lines())
                .filteredOn("alive"::equals)
                .hasSize(Stage.RANKS);
    }
}
