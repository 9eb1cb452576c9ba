package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import jrun.testbed.harness.Gate;
import jrun.testbed.harness.Proc;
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

/** Signals to the launcher, its time limit, and the terminal's job control. */
@SystemTest
class SignalsIT {
    private static final String STUBBORN = RankEndingsIT.STRAYS + "trap 'echo stubborn' TERM";
    private static final String CTRL_C = "\003";
    private static final String CTRL_Z = "\032";

    @ParameterizedTest(name = "{0} by {1}")
    @CsvSource({
        "ONE_HOST, INT, 130",
        "SSH, INT, 130",
        "SLURM, INT, 130",
        "DEEP_TREE, TERM, 143",
        "ONE_HOST, HUP, 129",
        "POOL, INT, 130"
    })
    void shutdownHooksRun(Way way, String signal, int status, Testbed testbed) {
        Run job = way.stage(testbed)
                .jrun("--kill-grace 10m programs.jar Hooked")
                .start()
                .awaitOut("ready", Stage.RANKS);

        Result result = job.signalGroup(signal).await().assertStatus(status);

        assertThat(result.lines()).filteredOn("hook ran"::equals).hasSize(Stage.RANKS);
        assertThat(result.messages()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void ranksThatIgnoreTermAreKilledAfterTheGrace(Way way, Testbed testbed) {
        Run job = way.stage(testbed).idleRanks("--kill-grace 300ms", RankEndingsIT.STRAYS + "trap '' TERM");

        job.signalGroup("TERM").await().assertFailure(143, "TERM");
    }

    @ParameterizedTest
    @EnumSource
    void aSecondCtrlCSkipsTheGrace(Way way, Testbed testbed) {
        Run job = way.stage(testbed).idleRanks("--kill-grace 10m", STUBBORN);

        job.signalGroup("INT").awaitOut("stubborn", Stage.RANKS);
        Wait.throughout("the grace to last", Duration.ofMillis(100), job::isRunning);

        job.signalGroup("INT").await().assertStatus(130);
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_HOST", "POOL"})
    void intWorksOnAJobThatAScriptPutInTheBackground(Way way, Testbed testbed) {
        Run script = way.stage(testbed)
                .site()
                .command("sh -c", "jrun -np 1 sh -c 'echo ready; exec sleep 1000' & wait $!")
                .start()
                .awaitOut("ready");

        script.launcher().signal("INT");

        script.await().assertStatus(130);
    }

    @Test
    void nohupIsHonoured(Testbed testbed) {
        Run job = testbed.thisMachine()
                .command("nohup jrun -np 1 bash -c", "trap 'exit 0' USR1; echo ready; sleep 1000 & wait")
                .start()
                .awaitOut("ready");

        job.launcher().signal("HUP");
        job.launcher().signal("USR1");

        job.await().assertSuccess();
    }

    @ParameterizedTest
    @EnumSource
    void usr1AndUsr2ReachEveryRank(Way way, Testbed testbed) {
        Run job = way.stage(testbed).idleRanks("", "trap 'echo one' USR1; trap 'echo two; exit' USR2");

        job.launcher().signal("USR1");
        job.awaitOut("one", Stage.RANKS).launcher().signal("USR2");

        job.await().assertSuccess().assertLines("ready ready ready one one one two two two".split(" "));
    }

    @Test
    void aWarningThatComesWhileTheJvmStartsDoesNoHarm(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.script("jdk/bin/java", "kill -s USR1 $$; exec java \"$@\"");

        site.jrun("-np 1 echo unharmed")
                .env("JAVA_HOME", site.directory() + "/jdk")
                .run()
                .assertSuccess()
                .assertLines("unharmed");
    }

    @ParameterizedTest
    @EnumSource
    void theTimeLimitEndsTheJob(Way way, Testbed testbed) {
        way.stage(testbed)
                .ranks(
                        way == Way.ONE_HOST || way == Way.POOL ? "--timeout 1s" : "--timeout 3s",
                        RankEndingsIT.STRAYS + "sleep 1000")
                .run()
                .assertFailure(124, "--timeout");
    }

    @ParameterizedTest(name = "{0} by {1}")
    @CsvSource({"SSH, INT, 130", "SLURM, INT, 130", "DEEP_TREE, --timeout, 124"})
    void startUpCanBeCutShort(Way way, String how, int status, Testbed testbed) {
        Stage stage = way.stage(testbed);
        Gate gate = new Gate(stage.site(), "n2");
        Run job = stage.jrun(gate.option() + (how.equals("INT") ? "" : " --timeout 2s") + " echo started")
                .start();
        if (how.equals("INT")) {
            gate.awaitArrival();
            job.signalGroup("INT");
        }

        job.await().assertFailure(status).assertLines();
        gate.open();
    }

    @ParameterizedTest
    @EnumSource
    void ctrlZStopsTheRanksForLongerThanTheHeartbeatTimeoutAndFgResumesThem(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        stage.site().script("rank", "echo ready; exec sleep 1000");
        Run terminal = stage.site()
                .terminal()
                .type("jrun " + stage.options() + " --heartbeat-timeout 4s ./rank\n")
                .awaitOut("ready", Stage.RANKS);
        List<Proc> ranks = IntStream.range(0, Stage.RANKS).mapToObj(stage::rank).toList();

        terminal.type(CTRL_Z).awaitOut("Stopped");
        Wait.until("the ranks to stop", () -> ranks.stream().allMatch(Proc::isStopped));
        terminal.type((way == Way.ONE_HOST || way == Way.POOL ? "" : "sleep 5; ") + "fg\n");
        Wait.until("the ranks to resume", () -> ranks.stream().noneMatch(Proc::isStopped));

        assertThat(ranks).allMatch(Proc::isAlive);
        // Until the shell prompts again, what is typed goes to the job.
        terminal.type(CTRL_C).awaitOut("prompt> ", 3).type("exit\n").await().assertStatus(130);
    }

    @Test
    void closingTheTerminalEndsTheJob(Testbed testbed) {
        Site site = testbed.cluster();
        site.script("rank", RankEndingsIT.STRAYS + "echo ready; exec sleep 1000");
        Run terminal = site.terminal().type("jrun -H head,n1 ./rank\n").awaitOut("ready", 2);

        terminal.signalGroup("KILL").await();

        site.awaitClean();
    }

    @Test
    void aRankWhoseShellIsKilledBeforeItLeavesTheLaunchersGroupStillStarts(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        runBefore(site, "setsid", "[[ $* != *'printf .'* ]] || ! mkdir $HERE/killed 2>/dev/null || kill -s KILL $$");

        site.jrun("-np 1 echo started").run().assertSuccess().assertLines("started");

        assertThat(site.file("killed")).exists();
    }

    @Test
    void ctrlCAndCtrlZWorkWhileAPoolWaitsForAChild(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        runBefore(site, "mkfifo", "touch $HERE/waiting; until [ -e $HERE/go ]; do sleep 0.05; done");
        Run pool = site.jrun("--pool -- echo ran").start();
        site.awaitFile("waiting");
        Proc launcher = pool.launcher();

        pool.signalGroup("INT").signalGroup("TSTP");
        Wait.until("the launcher to stop", launcher::isStopped);
        site.write("go", "");
        pool.signalGroup("CONT");

        pool.await().assertFailure(130, "INT").assertLines();
    }

    /** Makes one of head's own programs run a script first, in which {@code $HERE} is the working directory. */
    private static void runBefore(Site site, String program, String script) {
        site.script("wrapper", "HERE=%s\n%s\nexec $HERE/real \"$@\"".formatted(site.directory(), script));
        site.shell("cp /usr/bin/%1$s real && mount --bind wrapper /usr/bin/%1$s".formatted(program))
                .run()
                .assertSuccess();
    }
}
