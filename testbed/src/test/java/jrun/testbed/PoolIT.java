package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jrun.testbed.harness.Command;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;

/** {@code jrun --pool}, and the jobs in it. */
@SystemTest
class PoolIT {
    /** Says where it is, and then stays until its stdin ends. */
    private static final String HOLD = "hostname; exec cat";

    private static final String IDLE = "echo up; exec sleep infinity";

    @Test
    void jobsUseThePoolsDaemonsAndBehaveAsOutside(Testbed testbed) {
        Site site = testbed.cluster();
        String script = """
                daemons() { jrun --map-by node -np 2 sh -c 'echo $(hostname) $PPID' | sort; }
                [ "$(daemons)" = "$(daemons)" ] && echo same daemons
                jrun examples.jar ring
                mkdir inner; (cd inner; echo typed | COLOUR=red jrun -np 1 sh -c 'echo ${PWD##*/} $COLOUR $(cat)')
                jrun -np 1 --tag-output sh -c 'echo aside >&2; exit 3' 2>errors; echo status $?; cat errors
                jrun -np 5 true 2>&1 | grep -c 'the pool'
                jrun -np 1 yes 2>/dev/null | head -1
                jrun --version | grep -c '^jrun'
                env -u SHADE jrun -np 1 sh -c 'echo ${SHADE-unset} ${JRUN_UNSET-}'
                exit 7
                """;

        Result result = site.jrun("--pool -H head:2,n2:2 -- bash -c", script)
                .env("SHADE", "dark")
                .run()
                .assertStatus(7);

        assertThat(result.complaints()).isEmpty();
        assertThat(result.lines())
                .containsExactly(
                        "same daemons",
                        "token went round 4 ranks",
                        "inner red typed",
                        "status 3",
                        "[1,0]<stderr>: aside",
                        "jrun: rank 0 on head exited with status 3",
                        "1",
                        "y",
                        "1",
                        "unset");
    }

    @Test
    void aClientsOwnDescriptorsAreTheJobs(Testbed testbed) {
        Requires.programs("perl");
        String script = """
                { echo before; jrun -np 1 echo job; echo after; } >file; cat file
                jrun -np 1 --events /dev/stdout true | grep -c job_ended
                jrun -np 1 --events /dev/fd/7 true 7>events; grep -c job_ended events
                printf 'a\\nb\\n' | while read -r line; do jrun -np 1 --stdin none echo $line; done
                jrun -np 1 echo lost &>/dev/full; echo status $?
                jrun -np 1 cat </ 2>&1
                nonblocking='use Fcntl; fcntl($_, F_SETFL, O_NONBLOCK) for STDIN, STDOUT; exec @ARGV'
                { until [ -e reading ]; do sleep 0.05; done; seq 20000; } |
                  perl -e "$nonblocking" jrun -np 1 sh -c 'echo; touch reading; cat; touch read' |
                  { until [ -e read ]; do sleep 0.05; done; wc -l; }
                POSIXLY_CORRECT=1 FUNCNEST=1 jrun -np 1 printenv POSIXLY_CORRECT
                """;

        assertThat(testbed.thisMachine()
                        .jrun("--pool -- bash -c", script)
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly(
                        "before",
                        "job",
                        "after",
                        "1",
                        "1",
                        "a",
                        "b",
                        "status 125",
                        "jrun: cannot read stdin: Is a directory",
                        "20001",
                        "1");
    }

    @Test
    void harmlessSignalsLeaveTheJobAndItsStatusAlone(Testbed testbed) {
        Run job = Way.POOL
                .stage(testbed)
                .jrun("-np 1 sh -c", "echo up; read -r line; echo $line; exit 3")
                .start()
                .awaitOut("up");

        job.signalGroup("QUIT").signalGroup("CONT").type("still here\n");

        job.await().assertFailure(3, "status 3").assertLines("up", "still here");
    }

    @Test
    void aKilledClientWhoseReaderIsStuckLeavesNothing(Testbed testbed) {
        Stage stage = Way.POOL.stage(testbed);
        Run job = stage.shell("mkfifo pipe; exec jrun -np 1 yes 1<>pipe").start();
        stage.rank(0).awaitBlocked();

        job.launcher().signal("KILL");

        job.await().assertStatus(137);
    }

    @Test
    void aWardenThatIsKeptSweepsEachJobAndIsReplacedIfKilled(Testbed testbed) {
        Held pool = new Held(testbed.cluster(), "-H head");
        String jobs = """
                for job in 1 2 3; do
                  stray=$(jrun sh -c 'setsid sleep 1000 >&- 2>&- & echo $!')
                  grep -qs . /proc/$stray/cmdline || echo gone
                done""";
        Command three = pool.site.shell(jobs).env("JRUN_POOL", pool.socket);
        three.run().assertSuccess().assertLines("gone", "gone", "gone");

        List<Proc> warden = pool.site.head().processes().stream()
                .filter(process -> process.arguments().contains("jrun-warden"))
                .toList();
        assertThat(warden).isNotEmpty();
        warden.forEach(process -> process.signal("KILL"));
        Wait.until("the warden to end", () -> warden.stream().noneMatch(Proc::isAlive));

        three.run().assertSuccess().assertLines("gone", "gone", "gone");
        pool.end().assertSuccess();
    }

    @Test
    void underSlurmAllJobsShareOneStep(Testbed testbed) {
        Site site = testbed.cluster();
        site.allocate("-N2");

        site.jrun("--pool -- sh -c", "jrun printenv SLURM_STEP_ID; jrun printenv SLURM_STEP_ID")
                .run()
                .assertSuccess()
                .assertLines("0", "0", "0", "0");
    }

    @Test
    void jobsRunSideBySideOnFreeSlotsAndOtherwiseWait(Testbed testbed) {
        Held pool = new Held(testbed.cluster(), "-H n1,n2");
        Run first = pool.jrun("-np 1 sh -c", HOLD).start().awaitOut("n1");
        Run second = pool.jrun("-np 1 sh -c", HOLD).start().awaitOut("n2");
        Run third = pool.jrun("-np 1 hostname").start();
        InspectionIT.awaitListing(pool.site, "--ps", "(?s).* pool +running +2 .* queued .*");
        Run impatient = pool.jrun("-np 2 hostname").start();
        InspectionIT.awaitListing(pool.site, "--ps", "(?s).* queued .* queued .*");

        impatient.signalGroup("INT").await().assertFailure(130, "waiting for slots");
        assertThat(third.out()).isEmpty();
        second.closeStdin().await().assertSuccess();

        third.await().assertSuccess().assertLines("n2");
        first.closeStdin().await().assertSuccess();
        pool.end().assertSuccess();
    }

    @Test
    void aJobGetsItsClientsUmaskAndLimits(Testbed testbed) {
        String script = """
    for mask in 027 002; do
      (umask $mask; ulimit -S -n 300; ulimit -t 500
       jrun --events events$mask --outfile-pattern out$mask/%h sh -c 'echo $(umask; ulimit -n; ulimit -t)')
      cat out$mask/*
      stat -c %a events$mask out$mask out$mask/n1
    done
    jrun -H n1 sh -c 'ulimit -t'
    """;

        assertThat(testbed.cluster()
                        .jrun("--pool -H head,n1 -- bash -c", script)
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly(
                        "0027 300 500",
                        "0027 300 500",
                        "640",
                        "750",
                        "640",
                        "0002 300 500",
                        "0002 300 500",
                        "664",
                        "775",
                        "664",
                        "unlimited");
    }

    @Test
    void jobsOnOneHostShareNeitherCoresNorAJvmsMemory(Testbed testbed) {
        Held pool = new Held(testbed.cluster(), "-H n1:2");
        String bound = "grep Cpus_allowed_list /proc/self/status; exec cat";
        Command heap = pool.jrun("-np 1 java -XX:+PrintCommandLineFlags -version");
        long alone = maxHeap(heap);
        Run first = pool.jrun("-np 1 --bind-to hwthread sh -c", bound).start().awaitOut("\n");

        assertThat(maxHeap(heap)).isLessThan(alone);
        assertThat(pool.jrun("-np 1 --bind-to hwthread sh -c", bound)
                        .start()
                        .closeStdin()
                        .await()
                        .assertSuccess()
                        .out())
                .startsWith("Cpus_allowed_list")
                .isNotEqualTo(first.out());
        first.closeStdin().await().assertSuccess();
        pool.end().assertSuccess();
    }

    @Test
    void aKilledOrInterruptedClientHarmsNoOtherJob(Testbed testbed) {
        Held pool = new Held(testbed.cluster(), "-H n1:3");
        Run bystander = pool.jrun("-np 1 sh -c", HOLD).start().awaitOut("n1");

        pool.jrun("-np 2 sh -c", IDLE)
                .start()
                .awaitOut("up", 2)
                .signalGroup("KILL")
                .await();
        // It gets the same two slots, and so only once the killed client's ranks are gone.
        Run next = pool.jrun("-np 2 sh -c", "trap 'echo warned' USR1; echo up; while :; do sleep 0.1; done 2>&-")
                .start()
                .awaitOut("up", 2);
        next.launcher().signal("USR1");
        next.awaitOut("warned", 2).signalGroup("INT").await().assertFailure(130, "INT");

        bystander.closeStdin().await().assertSuccess();
        pool.end().assertSuccess();
    }

    @Test
    void aLostHostFailsOnlyItsOwnJobsAndThoseBelowItAreAdopted(Testbed testbed) {
        Held pool = new Held(testbed.cluster(), "-H n1,n2,n3 --radix 1");
        Run safe = pool.jrun("-H n1 sh -c", HOLD).start().awaitOut("n1");
        Run lost = pool.jrun("-H n2 sh -c", IDLE).start().awaitOut("up");
        Run below = pool.jrun("-H n3 cat").start().type("before\n").awaitOut("before");

        pool.site.host("n2").daemon().signal("KILL");

        below.type("after\n").closeStdin().await().assertSuccess().assertLines("before", "after");
        lost.await().assertFailure(125, "lost the daemon on n2");
        safe.closeStdin().await().assertSuccess();
        pool.jrun("hostname").run().assertSuccess().assertLines("n1", "n3");
        assertThat(pool.end().assertStatus(0).err()).contains("n2 left the pool");
    }

    @Test
    void jobsEndWithThePoolAndOnlyItsOwnerCanSubmit(Testbed testbed) {
        Held pool = new Held(testbed.cluster(), "-H n1");
        pool.jrun("-np 1 true").as("bashuser").run().assertFailure(125, "another user");
        Run job = pool.jrun("sh -c", IDLE).start().awaitOut("up");

        pool.end().assertSuccess();

        job.await().assertFailure(125, "the pool's command has ended");
        pool.jrun("-np 1 true").run().assertFailure(125, "has ended", "JRUN_POOL");
    }

    @Test
    void aKilledPoolLeavesNothingAndItsClientsSaySo(Testbed testbed) {
        Held pool = new Held(testbed.cluster(), "-H head,n1");
        Run job = pool.jrun("sh -c", IDLE).start().awaitOut("up", 2);

        pool.run.launcher().signal("KILL");

        job.await().assertFailure(125, "lost the pool");
        pool.end();
    }

    @Test
    void optionsAreNeverIgnoredInSilence(Testbed testbed) {
        Site site = testbed.thisMachine();

        site.jrun("--pool -np 2 -- true").run().assertFailure(2, "-np", "inside the pool");
        site.jrun("--pool -- jrun --radix 2 -np 9 true").run().assertFailure(0, "--radix", "no effect");
        assertThat(site.jrun("--pool -- no-such-command")
                        .run()
                        .assertStatus(127)
                        .err())
                .contains("no-such-command");
    }

    @Test
    void aSweepLeavesNoDescriptorsBehind(Testbed testbed) throws Exception {
        Held pool = new Held(testbed.cluster(), "-H head:2,n1:2");
        Command sweep =
                pool.site.shell("seq 40 | xargs -P 6 -n 1 jrun -np 2 echo").env("JRUN_POOL", pool.socket);
        Proc launcher = pool.run.launcher();
        Proc daemon = pool.site.host("n1").daemon();
        long before = descriptors(launcher) + descriptors(daemon);

        assertThat(sweep.run().assertSuccess().lines()).hasSize(80);

        // A JVM opens a few for good, and each of the four slots may keep a warden; one for each job would be more.
        Wait.until("descriptors to be closed", () -> descriptors(launcher) + descriptors(daemon) <= before + 20);
        pool.end().assertSuccess();
    }

    private static long maxHeap(Command job) {
        return Long.parseLong(job.run().assertStatus(0).out().replaceAll("(?s).*MaxHeapSize=(\\d+).*", "$1"));
    }

    private static long descriptors(Proc process) throws Exception {
        try (Stream<Path> open = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
            return open.count();
        }
    }

    /** A pool that stays until it is told to end, so that the test can be each of its clients. */
    private static final class Held {
        private final Site site;
        private final Run run;
        private final String socket;

        Held(Site site, String options) {
            this.site = site;
            this.run = site.jrun("--pool " + options + " -- sh -c", "echo $JRUN_POOL; exec cat")
                    .start()
                    .awaitOut("\n");
            this.socket = run.out().strip();
        }

        Command jrun(String words, String... more) {
            return site.jrun(words, more).env("JRUN_POOL", socket);
        }

        Result end() {
            return run.closeStdin().await();
        }
    }
}
