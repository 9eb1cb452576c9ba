package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jrun.testbed.harness.Checkout;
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
import org.junit.jupiter.params.provider.ValueSource;

/** Hosts with tight limits, full disks, odd Javas and files that hang. A FIFO stands in for a mount that hangs. */
@SystemTest
class OddHostsIT {
    private static final String OLD_JAVA = "echo 'openjdk version \"11.0.2\"' >&2; [[ $1 == -version ]]";

    @ParameterizedTest
    @ValueSource(ints = {800_000, 1_500_000, 2_500_000})
    void aLimitOnAddressSpaceIsKeptTo(int kibibytes, Testbed testbed) {
        testbed.thisMachine()
                .shell("ulimit -v " + kibibytes
                        + "; jrun --launcher fork -H a:4 sh -c 'echo ${MALLOC_ARENA_MAX:-as it was}'")
                .run()
                .assertSuccess()
                .assertLines("as it was", "as it was", "as it was", "as it was");
        testbed.thisMachine()
                .shell("ulimit -v " + kibibytes + "; jrun -np 1 java --version")
                .run()
                .assertSuccess();
    }

    @ParameterizedTest
    @CsvSource({
        "ulimit -v 300000, ulimit -v",
        "ulimit -d 20000, -d 20000",
        "export JRUN_JAVA_OPTIONS=-Xmx1, JRUN_JAVA_OPTIONS",
        "export JRUN_JAVA_HOME=/nowhere, /nowhere/bin/java"
    })
    void whatKeepsTheJvmFromStartingIsNamed(String setUp, String named, Testbed testbed) {
        Result result = testbed.thisMachine().shell(setUp + "; jrun true").run();

        assertThat(result.assertFailure(125, named).assertLines().complaints().lines())
                .hasSize(1);
    }

    @Test
    void aNodesLimitIsNamedToo(Testbed testbed) {
        Site site = testbed.cluster();
        String agent = site.script("agent", "exec ssh $1 \"ulimit -v 300000; ${*:2}\"");

        site.jrun("--launch-agent " + agent + " -H n1 true").run().assertFailure(125, "n1", "ulimit -v", "300000");
    }

    @Test
    void anOldJavaIsPassedOverOrNamed(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.script("old/bin/java", OLD_JAVA);

        site.shell("JAVA_HOME=$PWD/old PATH=$PWD/old/bin:$PATH jrun -np 1 echo ran")
                .run()
                .assertSuccess()
                .assertLines("ran");
        site.shell("jrun=$(type -P jrun); JAVA_HOME=$PWD/old PATH=/nowhere $jrun true")
                .run()
                .assertFailure(125, "old/bin/java is version 11.0.2", "17 or later");
    }

    /** No Java after 25 can be had here, so a script refuses what Java 28 does. */
    @Test
    void aJvmsShareIsGivenInWordsThatEveryJavaTakes(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.script("new/java", "[[ $* != *-XX:MaxRAM=* && $* == *-Xmx* ]] && exec " + Checkout.JAVA + " \"$@\"");

        site.jrun("-np 2 new/java -jar examples.jar ring")
                .run()
                .assertSuccess()
                .assertLines("token went round 2 ranks");
    }

    @Test
    void withAFullHomeFilesGoToTheNextPlaceWithRoom(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1 --hide " + Site.CLUSTER_CHECKOUT);
        site.shell("mount -t tmpfs -o size=4k tmpfs ~ && head -c 4k /dev/zero >~/fill")
                .on(site.host("n1"))
                .run()
                .assertSuccess();

        site.shell("trap 'rm /tmp/app.jar' EXIT; cp examples.jar /tmp/app.jar; jrun -H n1:2 /tmp/app.jar ring")
                .run()
                .assertSuccess()
                .assertLines("token went round 2 ranks");
    }

    @ParameterizedTest
    @CsvSource({"SERVICE_%0250g_PORT, 5000", "odd.name-%05g, 6000"})
    void aHugeEnvironmentArrivesWhole(String names, int count, Testbed testbed) {
        String show = "grep -zcx '.*[0-9]\\{5\\}.*=tcp://10.0.0.1:8080' /proc/self/environ";

        testbed.cluster()
                .shell("env $(seq -f '" + names + "=tcp://10.0.0.1:8080' " + count + ") jrun -H head,n1 " + show)
                .run()
                .assertSuccess()
                .assertLines("" + count, "" + count);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-outfile-pattern stuck", "--hostfile stuck", "--events stuck", "--app stuck"})
    void aFileThatBlocksStopsNeitherTheTimeLimitNorASignal(String option, Testbed testbed) {
        Site site = testbed.thisMachine();
        site.command("mkfifo stuck").run().assertSuccess();
        String job = option + (option.startsWith("--app") ? "" : " echo hello");

        site.jrun("--timeout 1s " + job).run().assertFailure(124, "time limit", "while waiting for");

        Run waiting = site.jrun(job).start();
        awaitOpeningOfAFifo(waiting.launcher());
        waiting.signalGroup("TERM").await().assertStatus(143);
    }

    @Test
    void aRanksFileThatStopsTakingOutputSparesTheVerdict(Testbed testbed) {
        testbed.thisMachine()
                .shell("mkfifo stuck; exec 3<>stuck; jrun -np 1 --timeout 2s -errfile-pattern stuck sh -c 'yes >&2'")
                .run()
                .assertFailure(124, "time limit");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-outfile-pattern stuck", "--hostfile stuck"})
    void inAPoolItHoldsUpNoOtherJob(String option, Testbed testbed) {
        Stage stage = Way.POOL.stage(testbed);
        stage.site().command("mkfifo stuck").run().assertSuccess();
        Run held = stage.jrun(option + " true").start();
        awaitOpeningOfAFifo(stage.site().head().process("the pool", Proc::isJava));

        stage.jrun("echo passed").run().assertSuccess().assertLines("passed", "passed", "passed");
        stage.jrun("--timeout 500ms " + option + " true").run().assertFailure(124, "time limit");
        held.signalGroup("TERM").await().assertStatus(143);
    }

    @Test
    void aPoolLetsGoOfTheFifoOfAJobThatNeverRan(Testbed testbed) {
        Stage stage = Way.POOL.stage(testbed);
        stage.site().command("mkfifo stuck").run().assertSuccess();
        Run held = stage.jrun("-outfile-pattern stuck true").start();
        awaitOpeningOfAFifo(stage.site().head().process("the pool", Proc::isJava));
        held.signalGroup("TERM").await().assertStatus(143);

        assertThat(stage.site().command("cat stuck").run().assertSuccess().out())
                .isEmpty();
    }

    @Test
    void aLauncherThatIsKilledWithAllOfItsChildrenLeavesNoDirectory(Testbed testbed) {
        Site site = testbed.cluster();
        Run job = site.jrun("-np 1 sleep 1000").start();
        Wait.until(
                "the launcher's directory",
                () -> site.newFiles(site.head()).stream().anyMatch(file -> Files.exists(file.resolve("control"))));

        List<Proc> family = job.launcher().family();
        for (int i = family.size() - 1; i >= 0; i--) {
            family.get(i).signal("KILL");
        }

        job.await();
        site.awaitClean();
    }

    private static void awaitOpeningOfAFifo(Proc jvm) {
        Wait.until("a thread that waits for a FIFO", () -> {
            try (Stream<Path> threads = Files.list(Path.of("/proc/" + jvm.pid() + "/task"))) {
                return threads.anyMatch(OddHostsIT::isOpeningAFile);
            }
        });
    }

    /** Asleep in openat, whose number is x86-64's or Arm's. */
    private static boolean isOpeningAFile(Path thread) {
        try {
            return Files.readString(thread.resolve("syscall")).matches("(?s)(257|56) .*");
        } catch (IOException ended) {
            return false;
        }
    }
}
