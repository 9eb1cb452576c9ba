package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

/** What mpirun's users ask of ranks, binding, output and schedulers, with real processes. */
@SystemTest
class CompatibilityIT {
    private static final String CPUS = "echo $JRUN_RANK $(awk '/Cpus_allowed_list/ { print $2 }' /proc/self/status)";
    private static final String PLACE = "echo $JRUN_RANK $(hostname)";

    @Test
    void aLineFromABugReportRunsInAnAllocation(Testbed testbed) {
        Result result = testbed.cluster().shell("""
                        LD_PRELOAD=libm.so.6 salloc -Q -N2 jrun -mca mca_base_env_list 'LD_PRELOAD' --debug-daemons \
                          --mca plm_base_verbose 5 -mca oob_base_verbose 10 -mca rml_base_verbose 10 -np 2 \
                          printenv LD_PRELOAD""").run().assertStatus(0);
        // stdbuf adds its own library after the user's.
        assertThat(result.lines()).hasSize(2).allMatch(line -> line.startsWith("libm.so.6:"));
        assertThat(result.err()).contains("oob", "rml", "launch");
    }

    @Test
    void aHeterogeneousJobRunsOnAllItsComponents(Testbed testbed) {
        testbed.cluster()
                .command("salloc -Q -n1 -w n3 : -n2 -w n1 jrun sh -c", PLACE)
                .run()
                .assertSuccess()
                .assertLines("0 n3", "1 n1", "2 n1");
    }

    @Test
    void anotherSchedulersHostsAreReachedOverSsh(Testbed testbed) {
        Site site = testbed.cluster();
        site.jrun("sh -c", PLACE)
                .env("PBS_NODEFILE", site.write("nodes", "head\nn2\nn2\n"))
                .run()
                .assertSuccess()
                .assertLines("0 head", "1 n2", "2 n2");
    }

    @Test
    void aLaunchAgentTakesThePlaceOfSsh(Testbed testbed) {
        Site site = testbed.cluster();
        site.script("agent", "echo \"$1 $2\" >asked; shift 2; exec ssh n3 \"$@\"");
        site.jrun("-H pod-0 --launch-agent", "./agent 'one word'", "hostname")
                .run()
                .assertSuccess()
                .assertLines("n3");
        assertThat(site.file("asked")).hasContent("one word pod-0");
    }

    @Test
    void ranksAreBoundWithinTheCpuset(Testbed testbed) {
        Site site = testbed.thisMachine();
        List<String> threads = site.jrun("--bind-to hwthread sh -c", CPUS).run().assertSuccess().lines().stream()
                .map(line -> line.split(" ")[1])
                .toList();
        assertThat(threads).isNotEmpty().doesNotHaveDuplicates().allMatch(cpu -> cpu.matches("\\d+"));

        String one = threads.get(threads.size() - 1);
        String confined = "taskset -c " + one + " jrun --report-bindings --bind-to ";
        Result bound = site.command(confined + "core sh -c", CPUS).run().assertLines("0 " + one);
        assertThat(bound.err()).contains("rank 0 is bound to socket 0, core 0, CPU " + one);
        site.command(confined + "core -np 2 true").run().assertFailure(2, "cannot bind 2 ranks", "overload-allowed");
    }

    @Test
    void jvmsShareTheirNodeUnlessToldOtherwise(Testbed testbed) {
        Site site = testbed.thisMachine();
        String[] alone = site.jrun("-np 1 programs.jar Share")
                .run()
                .assertSuccess()
                .out()
                .split(" ");
        List<String> ofFour = site.jrun("-np 4 -Dword=hello programs.jar Share")
                .run()
                .assertSuccess()
                .lines();
        assertThat(ofFour).hasSize(4).allSatisfy(line -> {
            String[] share = line.split(" ");
            assertThat(Integer.parseInt(share[0])).isEqualTo(Math.max(1, Integer.parseInt(alone[0]) / 4));
            assertThat(Long.parseLong(share[1])).isBetween(Long.parseLong(alone[1]) / 5, Long.parseLong(alone[1]) / 3);
            assertThat(share[2]).isEqualTo("hello");
        });
        site.jrun(
                        "-np 1 -J-Xmx64m -J-XX:+UseG1GC -J-XX:ActiveProcessorCount=7 -cp programs.jar",
                        "jrun.testbed.programs.Share")
                .run()
                .assertSuccess()
                .assertLines("7 64 null");
    }

    @Test
    void aSourceFileRunsAgainstTheApi(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write("App.java", """
                class App {
                    public static void main(String[] args) {
                        try (var job = jrun.api.Job.join()) {
                            System.out.println(args[0] + job.rank() + "/" + job.size());
                        }
                    }
                }
                """);
        site.jrun("-np 2 App.java r").run().assertSuccess().assertLines("r0/2", "r1/2");
    }

    @Test
    void jdbAttachesToAWaitingRankThroughThePrintedLine(Testbed testbed) {
        Site site = testbed.cluster();
        Run job = site.jrun("-H n1:2 --debug-ranks 1 -Dword=run programs.jar Share")
                .start()
                .awaitOut("run\n")
                .awaitErr("ssh ");
        Matcher notice =
                Pattern.compile("rank 1 waits .* (ssh -N -L (\\d+):\\S+ n1)\n").matcher(job.err());
        assertThat(notice.find()).as(job.err()).isTrue();
        String port = notice.group(2);
        String listening = "until ss -Hltn sport = " + port + " | grep -q .; do sleep 0.1; done";
        site.shell(listening).on(site.host("n1")).run().assertSuccess();
        Run tunnel = site.command(notice.group(1)).start();
        site.shell(listening).run().assertSuccess();

        Run jdb = site.command(Checkout.JAVA_HOME + "/bin/jdb -attach 127.0.0.1:" + port)
                .start();
        // jdb announces a breakpoint before it can take a command, and hangs on one that comes before the prompt.
        jdb.awaitOut("main[1]")
                .type("stop in jrun.testbed.programs.Share.main\nrun\n")
                .awaitOut(Pattern.compile("(?s)Breakpoint hit.*main\\[1]"));
        assertThat(job.out().lines()).hasSize(1);
        jdb.type("cont\n").await();
        assertThat(job.await().assertStatus(0).lines()).hasSize(2);
        tunnel.signalGroup("TERM").await();
    }

    @Test
    void outputIsTaggedMergedAndFiledAndStdinGoesWhereAsked(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.shell("""
                        echo typed | jrun --launcher fork -H a,b --stdin 1 --tag-output --merge-stderr-to-stdout \
                          --output-filename logs sh -c 'cat; echo said >&2'""")
                .run()
                .assertSuccess()
                .assertLines("[1,0]<stdout>: said", "[1,1]<stdout>: typed", "[1,1]<stdout>: said");
        assertThat(site.file("logs/1/rank.0/stdout")).hasContent("[1,0]<stdout>: said");
    }

    @Test
    void onATerminalLinesAppearAsTheyArePrinted(Testbed testbed) {
        Requires.programs("python3");
        Site site = testbed.thisMachine();
        site.write("hold.py", "import sys\nprint('from', 'python')\nsys.stdin.readline()\n");
        Run terminal = site.terminal();
        // sed is a C program that leaves its buffering to stdio.
        terminal.type("jrun -np 1 sed 's/ping/pong/;/stop/q'; jrun -np 1 python3 hold.py; exit\n");
        terminal.type("ping ping\n").awaitOut("pong ping").type("stop\n");
        terminal.awaitOut("from python").type("\n").await().assertStatus(0);
    }
}
