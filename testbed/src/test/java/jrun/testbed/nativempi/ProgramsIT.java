package jrun.testbed.nativempi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import jrun.testbed.harness.Command;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Correct programs give correct results. A survey is a ring, an allreduce, and a sum through shared memory. */
@SystemTest
class ProgramsIT {
    private static final String TWO_PROGRAMS = "-np 1 ./trials survey : -np 3 ./trials survey";

    @ParameterizedTest
    @MethodSource(Family.ALL)
    void twoProgramsOnOneHost(Family family, Testbed testbed) {
        family.onOneHost(testbed.cluster(), TWO_PROGRAMS).run().assertSuccess().assertLines(survey("aaaa", 1));
    }

    @ParameterizedTest
    @EnumSource(names = {"MPICH", "OPEN_MPI"})
    void aRingAmongHostsThatJoinByThemselves(Family family, Testbed testbed) {
        Site site = family.addVariables(testbed.cluster("--nodes 10 --no-sshd"));
        site.write("secret", "correct horse battery staple");
        String line = "--rendezvous n1:2940 --nodes 2 --secret-file secret -N 1 ./trials ring";
        Run joiner = site.jrun(line).on(site.host("n2")).start();

        assertPrints(family, site.jrun(line).on(site.host("n1")), new String[] {
            "rank 0 of 2: token 2", "rank 1 of 2: token 2"
        });
        Result joined = joiner.await();
        if (family != Family.MPICH) {
            joined.assertSuccess();
        }
    }

    @ParameterizedTest
    @MethodSource(Family.ALL)
    void twoProgramsThroughATreeOfThreeHosts(Family family, Testbed testbed) {
        Site site = family.addVariables(testbed.cluster());
        assertPrints(family, site.jrun("--radix 2 -H n1:1,n2:2,n3:1 " + TWO_PROGRAMS), survey("abbc", 1));
    }

    @ParameterizedTest
    @MethodSource(Family.ALL)
    void twoProgramsRoundRobinUnderSlurm(Family family, Testbed testbed) {
        Site site = family.addVariables(testbed.cluster());
        site.allocate("--nodelist=n1,n2 --ntasks-per-node=2");
        assertPrints(
                family, site.jrun("--map-by node -np 2 ./trials survey : -np 2 ./trials survey"), survey("abab", 2));
    }

    @ParameterizedTest
    @MethodSource(Family.ALL)
    void twoJobsInTurnInAPool(Family family, Testbed testbed) {
        String job = "jrun -np 2 ./trials ring";
        family.addVariables(testbed.cluster())
                .jrun("--pool -H n1:2 -- sh -c", job + " >/dev/null && " + job)
                .run()
                .assertSuccess()
                .assertLines("rank 0 of 2: token 2", "rank 1 of 2: token 2");
    }

    @ParameterizedTest
    @MethodSource(Family.ALL)
    void aScriptRunsOneProgramAfterAnother(Family family, Testbed testbed) {
        String[] twice = {"rank 0 of 2: token 2", "rank 1 of 2: token 2", "rank 0 of 2: token 2", "rank 1 of 2: token 2"
        };
        family.onOneHost(testbed.cluster(), "-np 2 sh -c", "./trials ring && ./trials ring")
                .run()
                .assertSuccess()
                .assertLines(twice);
    }

    @Test
    void openMpiFetchesAddressesWhenItNeedsThem(Testbed testbed) {
        Family.OPEN_MPI
                .addVariables(testbed.cluster())
                .jrun("--radix 1 -H n1:2,n2:1,n3:1 --mca pmix_base_async_modex 1 --mca pmix_base_collect_data 0"
                        + " --mca pml ob1 --mca btl self,vader,tcp ./trials survey")
                .as("bashuser")
                .run()
                .assertStatus(0)
                .assertLines(survey("aabc", 4));
    }

    @Test
    void openMpiRunsOverLibfabric(Testbed testbed) {
        Family.OPEN_MPI
                .addVariables(testbed.cluster())
                .jrun("-H n1,n2 --mca pml cm --mca mtl ofi --mca mtl_ofi_provider_include tcp;ofi_rxm ./trials ring")
                .run()
                .assertStatus(0)
                .assertLines("rank 0 of 2: token 2", "rank 1 of 2: token 2");
    }

    @Test
    void mpi4pyRunsAcrossHosts(Testbed testbed) {
        Requires.that(Files.isDirectory(Path.of("/usr/lib/python3/dist-packages/mpi4py")), "python3-mpi4py");
        String program =
                "from mpi4py import MPI; import socket; print(*MPI.COMM_WORLD.allgather(socket.gethostname()))";
        testbed.cluster()
                .jrun("-H n1:2,n2:1 /usr/bin/python3 -c", program)
                .run()
                .assertSuccess()
                .assertLines("n1 n1 n2", "n1 n1 n2", "n1 n1 n2");
    }

    @Test
    void hpccValidatesItsResultsAcrossHosts(Testbed testbed) {
        Path example = Path.of("/usr/share/doc/hpcc/examples/_hpccinf.txt");
        Requires.that(Files.exists(example), "hpcc");
        Site site = testbed.cluster();
        site.write(
                "hpccinf.txt",
                Io.read(example).replaceFirst("1000 +Ns", "200 Ns").replaceFirst("2 +Ps", "1 Ps"));
        site.jrun("-H n1,n2 --mca mpi_yield_when_idle 1 hpcc").run().assertSuccess();
        assertThat(Io.read(site.file("hpccoutf.txt")))
                .contains("Success=1", "CommWorldProcs=2")
                .doesNotContain("FAILED");
    }

    @Test
    void onlyOversubscribedRanksYieldAndTheUserHasTheLastWord(Testbed testbed) {
        Site site = testbed.cluster();
        String show = "echo ${OMPI_MCA_mpi_yield_when_idle:-unset} ${MPIR_CVAR_ENABLE_HEAVY_YIELD:-unset}";
        site.jrun("-np 1 sh -c", show).run().assertLines("unset unset");
        site.jrun("-H head:1 --oversubscribe -np 2 --mca mpi_yield_when_idle 0 sh -c", show)
                .run()
                .assertLines("0 1", "0 1");
        site.jrun("-H head:1 --oversubscribe -np 2 sh -c", show).run().assertLines("1 1", "1 1");
    }

    /** MPICH 4.0.2 often hangs in MPI_Finalize between hosts, under any launcher, so its ending is not judged. */
    private static void assertPrints(Family family, Command command, String[] lines) {
        if (family == Family.MPICH) {
            Run job = command.start().closeStdin().awaitOut("token", lines.length);
            assertThat(job.signalGroup("TERM").await().lines()).contains(lines);
        } else {
            command.run().assertSuccess().assertLines(lines);
        }
    }

    /** What ranks print when each runs on the host with its letter, and the first program has this many of them. */
    private static String[] survey(String hosts, int firstProgramSize) {
        int size = hosts.length();
        List<Integer> ranks = IntStream.range(0, size).boxed().toList();
        return ranks.stream()
                .map(rank -> "rank %d of %d: program %d, token %d, sum %d, node sum %d"
                        .formatted(
                                rank,
                                size,
                                rank < firstProgramSize ? 0 : 1,
                                rank == 0 ? size : rank + 1,
                                size * (size + 1) / 2,
                                ranks.stream()
                                        .filter(other -> hosts.charAt(other) == hosts.charAt(rank))
                                        .mapToInt(other -> other + 1)
                                        .sum()))
                .toArray(String[]::new);
    }
}
