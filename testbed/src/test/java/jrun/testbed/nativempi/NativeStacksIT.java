package jrun.testbed.nativempi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import jrun.testbed.harness.Conda;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SystemTest
class NativeStacksIT {
    private static String stacksOnce(Site site, String wanted) {
        return Wait.forValue(
                "stacks with " + wanted,
                () -> Optional.of(site.jrun("--stacks").run().out()).filter(out -> out.contains(wanted)));
    }

    private static void end(Run job) {
        job.launcher().signal("TERM");
        job.await().assertStatus(143);
    }

    @ParameterizedTest
    @CsvSource({"OPEN_MPI, gdb", "MPICH, eu-stack"})
    void theRankThatIsStuckComesFirstWhicheverToolTheNodeHas(Family family, String hidden, Testbed testbed) {
        Requires.programs("gdb", "eu-stack");
        Site site = family.addProgram(testbed.privateCluster("--nodes 1"), "stuck");
        site.shell("mount --bind /dev/null /usr/bin/" + hidden)
                .on(site.host("n1"))
                .run()
                .assertSuccess();
        Run job = site.jrun("-H n1:2 ./stuck").start().awaitOut("begun", 2);

        assertThat(Wait.forValue(
                        "both to be in MPI",
                        () -> Optional.of(stacksOnce(site, "MPI_Barrier")).filter(out -> out.contains("MPI_Recv"))))
                .isEqualTo("""
                        rank 1 on n1, thread "main":
                            at MPI_Recv
                            at stuck_in_halo_exchange
                            at main

                        rank 0 on n1, thread "main":
                            at MPI_Barrier
                            at main
                        """);
        end(job);
    }

    @Test
    void pythonRanksAreMergedOrToldWhatToInstall(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.write("wait.py", "import time\ndef load_batch():\n    time.sleep(600)\nprint('begun')\nload_batch()\n");
        site.shell("for tool in /usr/bin/{gdb,eu-stack}; do mount --bind /dev/null $tool; done; true")
                .on(site.host("n1"))
                .run();
        Run bare = site.jrun("-H n1:2 /usr/bin/python3 wait.py").start().awaitOut("begun", 2);
        assertThat(stacksOnce(site, "install"))
                .contains("n1: to see Python's own frames, install py-spy", "eu-stack (in elfutils) or gdb");
        end(bare);

        if (Conda.isAtHand()) {
            Run job = site.jrun("-H n1:2 -x PATH=" + Conda.prefix("py-spy") + "/bin /usr/bin/python3 wait.py")
                    .start()
                    .awaitOut("begun", 2);
            assertThat(stacksOnce(site, "ranks 0-1 on n1, thread")).contains("at load_batch (wait.py:3)");
            end(job);
        }
    }
}
