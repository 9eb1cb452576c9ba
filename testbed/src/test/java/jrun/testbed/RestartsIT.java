package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Cut;
import jrun.testbed.harness.Io;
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

/** {@code --max-restarts}, and the wardens that keep one attempt's processes from another's. */
@SystemTest
class RestartsIT {
    private static final String N1 = "10.128.128.1";
    private static final String QUICK = "--heartbeat-timeout 4s --kill-grace 500ms ";

    /** The first attempt holds a lock, in a child that has left its group, for as long as any of it lives. */
    private static final String ONE_AT_A_TIME = """
            exec 3>>lock
            if ((JRUN_RESTART_COUNT == 0)); then
              flock --shared 3; setsid sleep 1000 & echo ready; wait
            fi
            ((JRUN_RANK > 0)) || flock --nonblock 3 || echo "an earlier attempt is alive"
            echo "rank $JRUN_RANK of $JRUN_SIZE on $(hostname)"
            """;

    @ParameterizedTest
    @CsvSource({"'', -np 3, head", "'', -H n1:3, n1", "salloc -Q -w n1 -n3, '', n1", "jrun --pool -H n1:3 --, '', n1"})
    void eachAttemptReadsAFileFromItsStartAndAddsToTheOutput(
            String within, String options, String host, Testbed testbed) {
        Site site = testbed.cluster();
        site.write("input", "for the shell\nfor the job\n");
        site.script("rank", """
                ((JRUN_RANK == 0)) || exit 0
                echo "$JRUN_RESTART_COUNT: $(cat)"
                exit $((JRUN_RESTART_COUNT + 3))""");

        site.script(
                "job", "read -r; jrun " + options + " --max-restarts 2 --output-directory out --events events ./rank");

        Result result = site.shell(within + " ./job <input").run().assertStatus(5);

        assertThat(result.messages())
                .containsExactly(
                        "jrun: restart 1 of 2: rank 0 on " + host + " exited with status 3",
                        "jrun: restart 2 of 2: rank 0 on " + host + " exited with status 4",
                        "jrun: rank 0 on " + host + " exited with status 5");
        assertThat(result.lines()).containsExactly("0: for the job", "1: for the job", "2: for the job");
        assertThat(Io.read(site.file("out/1/rank.0/stdout"))).isEqualTo(result.out());
        assertThat(Io.read(site.file("events")).lines().filter(line -> line.contains("\"event\":\"job_")))
                .map(line -> line.replaceAll(".*\"event\":\"(\\w+)\"(,\"restart.*\"rank_failed\")?.*", "$1$2"))
                .containsExactly(
                        "job_started",
                        "job_restarting,\"restart\":1,\"status\":3,\"cause\":\"rank_failed\"",
                        "job_started",
                        "job_restarting,\"restart\":2,\"status\":4,\"cause\":\"rank_failed\"",
                        "job_started",
                        "job_ended");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--pool -- jrun "})
    void aPipeGoesOnWhereItWas(String within, Testbed testbed) {
        Run job = testbed.thisMachine()
                .jrun(within + "-np 1 --max-restarts 1 bash -c", """
                        echo ready; read -r line; echo "$JRUN_RESTART_COUNT: $line"
                        exit $((1 - JRUN_RESTART_COUNT))""")
                .start();

        job.type("first\n").awaitOut("ready", 2).type("second\n");

        Result result = job.await().assertStatus(0);
        assertThat(result.lines()).containsExactly("ready", "0: first", "ready", "1: second");
        assertThat(result.messages()).hasSize(2).last().asString().contains("stdin is not a file");
    }

    @Test
    void whatAnotherAttemptCannotMendIsNotRetried(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write("plain", "");

        site.jrun("--max-restarts 3 -np 1 ./missing").run().assertFailure(127, "missing");
        site.jrun("--max-restarts 3 -np 1 ./plain").run().assertFailure(126, "plain");
        site.jrun("--max-restarts 3 -np 1 --timeout 1s sleep 1000").run().assertFailure(124, "--timeout");
        site.shell("jrun --max-restarts 3 -np 1 yes | head -1").run().assertFailure(141, "reader");
        Way.ONE_HOST
                .stage(site)
                .idleRanks("--max-restarts 3", "")
                .signalGroup("INT")
                .await()
                .assertFailure(130, "interrupted");
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "STOP"})
    void aSpareTakesThePlaceOfAHostWhoseDaemonGets(String signal, Testbed testbed) {
        Site site = testbed.cluster();
        Run job = onTwoOfThreeHosts(site);

        site.host("n1").daemon().signal(signal);

        assertMovedOffN1(job.await());
    }

    @Test
    void aHostThatIsCutOffHasEndedItsRanksBeforeTheNextAttempt(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 3");
        Run job = onTwoOfThreeHosts(site);

        Cut cut = new Cut(site, site.host("n1"));

        assertMovedOffN1(job.await());
        cut.mendOnceTheNodeIsClean();
    }

    /** The reset with which the launcher gives it up does arrive, and must not make it wait afresh. */
    @Test
    void soHasOneWhosePacketsAloneAreLost(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 3");
        Run job = site.jrun(
                        "--heartbeat-timeout 15s --kill-grace 100ms --max-restarts 1 -H n1,n2,n3 -np 2 bash -c",
                        ONE_AT_A_TIME)
                .start()
                .awaitOut("ready", 2);

        site.command(
                        "nft",
                        "table inet t { chain in { type filter hook input priority 0; ip saddr " + N1 + " drop; }; }")
                .run()
                .assertSuccess();

        assertMovedOffN1(job.await());
        site.command("nft delete table inet t").run().assertSuccess();
    }

    @Test
    void underSlurmTheJobOutlivesANodeThatDies(Testbed testbed) {
        Site site = testbed.privateCluster(Testbed.USUAL_CLUSTER);
        site.allocate("--no-kill --nodes=3");
        Run job = onTwoOfThreeHosts(site);

        new Cut(site, site.host("n1"));
        site.host("n1").processes().stream()
                .filter(process ->
                        process.isJava() || process.arguments().get(0).contains("slurm"))
                .forEach(process -> process.signal("KILL"));
        site.command("scontrol update nodename=n1 state=down reason=dead").run().assertSuccess();

        assertMovedOffN1(job.await());
    }

    @Test
    void aCancelledJobIsNotRetried(Testbed testbed) {
        Stage stage = Way.SLURM.stage(testbed);
        Run job = stage.idleRanks("--max-restarts 3", "");

        stage.site().shell("scancel $SLURM_JOB_ID").run().assertSuccess();

        Result result = job.await().assertLines("ready", "ready", "ready");
        assertThat(result.status()).isIn(125, 137, 143);
        assertThat(result.err()).doesNotContain("jrun: restart");
    }

    @Test
    void aTermOnOneNodeOnlyIsTheLossOfThatNode(Testbed testbed) {
        Site site = testbed.cluster();
        site.allocate("--no-kill --nodelist=n1,n2");
        Run job = site.jrun("--max-restarts 1 -np 1 bash -c", "hostname; ((JRUN_RESTART_COUNT)) || sleep 1000")
                .start()
                .awaitOut("n1");

        site.host("n1").processes().stream()
                .filter(process -> process.variable("SLURM_STEP_ID").isPresent())
                .forEach(process -> process.signal("TERM"));

        assertThat(job.await().assertStatus(0).assertLines("n1", "n2").err()).contains("restart 1 of 1, without n1");
    }

    @Test
    void aPreloadedFileIsLeftAsAnAttemptChangedItButNotOverwrittenAtFirst(Testbed testbed) {
        Site site = testbed.cluster();
        site.write("first/saved", "0\n");
        String words = "--max-restarts 1 -H n1 --preload-files first/saved bash -c";
        String script = "cat saved; echo 50 >saved; ((JRUN_RESTART_COUNT))";

        site.jrun(words, script).run().assertStatus(0).assertLines("0", "50");

        site.jrun(words, script).run().assertFailure(125, "would overwrite").assertLines();
    }

    @Test
    void aJobThatShrinksKeepsItsFilesAndBeginsANewLineInThem(Testbed testbed) {
        Site site = testbed.cluster();
        Run job = site.jrun(
                        "--max-restarts 1 -H n1:2,n2:8 --tag-output --output-directory out bash -c",
                        "printf part$JRUN_RESTART_COUNT; ((JRUN_RESTART_COUNT)) || sleep 1000")
                .start()
                .awaitOut("part0", 10);

        site.host("n2").daemon().signal("KILL");

        job.await().assertStatus(0);
        assertThat(site.file("out/1/rank.00/stdout")).hasContent("[1,0]<stdout>: part0\n[1,0]<stdout>: part1");
    }

    @Test
    void noAttemptFollowsOneThatCouldNotBeCleanedUp(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        Run job = site.jrun("--max-restarts 1 -H n1 sh -c", "echo ready; read -r line; exit 3")
                .start()
                .awaitOut("ready");

        List<Proc> warden = site.host("n1").processes().stream()
                .filter(process -> String.join(" ", process.arguments()).contains("count_ticks"))
                .toList();
        // Or one of its processes would act on the end of another.
        warden.forEach(process -> process.signal("STOP"));
        warden.forEach(process -> process.signal("KILL"));

        Result result = job.type("fail\n").await().assertStatus(3).assertLines("ready");
        assertThat(result.messages()).last().asString().contains("cannot restart the job", "may be left on n1");
        site.shell("rm -rf /tmp/jrun-* /dev/shm/jrun-*")
                .on(site.host("n1"))
                .run()
                .assertSuccess();
    }

    @Test
    void aSilenceThatEndsAnAttemptIsToldAfterItsEarlierFailure(Testbed testbed) {
        Result result = testbed.thisMachine()
                .jrun(
                        "--max-restarts 1 --keep-going --idle-timeout 3s -np 2 bash -c",
                        "((JRUN_RESTART_COUNT)) || { ((JRUN_RANK)) || exit 3; sleep 1000; }")
                .run();

        assertThat(result.assertStatus(0).err()).contains("restart 1 of 1: rank 0", "no rank has printed anything");
    }

    @Test
    void aSilentAttemptIsShownAndRetried(Testbed testbed) {
        Result result = testbed.thisMachine()
                .jrun("--max-restarts 1 --idle-timeout 2s -np 1 bash -c", "((JRUN_RESTART_COUNT)) || sleep 1000")
                .run();

        result.assertFailure(0, "restart 1 of 1: no rank has printed anything", "running");
    }

    @Test
    void theExampleGoesOnFromItsCheckpointWithFewerRanks(Testbed testbed) {
        Site site = testbed.cluster();
        // The first attempt gets halfway.
        site.script("rank", """
                java -cp "$JRUN_CLASSPATH:examples.jar" jrun.examples.Examples \\
                  primes $((1000000 * (JRUN_RESTART_COUNT + 1))) saved || exit
                ((JRUN_RESTART_COUNT > 0)) || { echo ready; sleep 1000; }""");
        Run job =
                site.jrun(QUICK + "--max-restarts 1 -H n1,n2,n3 ./rank").start().awaitOut("ready", 3);

        site.host("n1").daemon().signal("KILL");

        Result result = job.await().assertStatus(0);
        assertThat(result.err()).contains("jrun: restart 1 of 1, with 2 ranks, without n1: ");
        assertThat(result.lines()).endsWith("going on from 1000000", "there are 148933 primes below 2000000");
    }

    @Test
    void aWardenKillsOnlyItsOwnDaemonsRanks(Testbed testbed) {
        Site site = testbed.thisMachine();
        Run job = site.jrun("--launcher fork -H a,b --kill-grace 10m bash -c", """
                        trap '' TERM; echo ready
                        until [[ -e go ]]; do sleep 0.05; done; echo "rank $JRUN_RANK is alive"
                        """)
                .start()
                .awaitOut("ready", 2);
        Proc daemon = site.head().rank(0).parent().orElseThrow();
        List<Proc> family = daemon.family();

        daemon.signal("KILL");
        // The warden's first process is among them, and ends only after the sweep.
        Wait.until(
                "the end of all that was under a's daemon",
                () -> family.stream().noneMatch(Proc::isAlive));
        site.write("go", "");

        assertThat(job.await().assertFailure(125, "daemon on a").lines()).contains("rank 1 is alive");
    }

    /** As under {@code scontrol suspend}: the daemon and all below it stand still for longer than the time-out. */
    @Test
    void aWardenSparesAJobThatWasSuspendedAsAWhole(Testbed testbed) {
        Site site = testbed.thisMachine();
        Run job = site.jrun(QUICK + "--max-restarts 1 --launcher fork -H a bash -c", """
                        echo ready; until [[ -e go ]]; do sleep 0.05; done""")
                .start()
                .awaitOut("ready");
        Proc rank = site.head().rank(0);
        List<Proc> all = job.launcher().family();

        all.forEach(process -> process.signal("STOP"));
        Wait.throughout("the rank's life", Duration.ofSeconds(5), rank::isAlive);
        all.forEach(process -> process.signal("CONT"));
        site.write("go", "");

        job.await().assertSuccess().assertLines("ready");
    }

    @Test
    void aWardenCountsAFeedThatTheEndOfATickCutsInTwo(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.export("WARDEN", Checkout.LIB.resolve("warden.bash").toString());
        site.script("warden", """
                source <(sed -n '/^count_ticks()/,/^}/p' "$WARDEN")
                {
                  printf 'fed 100000 0.01 first\\nfed 1 0.01 '; sleep 0.2; echo second
                  until [[ -e go ]]; do sleep 0.05; done
                } | count_ticks 5>&1 | { read -r -d '' order; echo "$order"; touch go; }""");

        site.shell("./warden").run().assertSuccess().assertLines("starved second");
    }

    private static Run onTwoOfThreeHosts(Site site) {
        return site.jrun(QUICK + "--max-restarts 1 -H n1,n2,n3 -np 2 bash -c", ONE_AT_A_TIME)
                .start()
                .awaitOut("ready", 2);
    }

    private static void assertMovedOffN1(Result result) {
        result.assertStatus(0).assertLines("ready", "ready", "rank 0 of 2 on n2", "rank 1 of 2 on n3");
        assertThat(result.messages().get(0)).startsWith("jrun: restart 1 of 1, without n1: lost the daemon on n1");
    }
}
