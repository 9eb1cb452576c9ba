package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Result;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Package mpi in real processes, on one host and across several. */
@SystemTest
class MpiIT {
    private static final String SCENARIO = " programs.jar MpiScenario ";

    @Test
    void aProgramCompilesAgainstThePrintedClasspathAndRunsWithOrWithoutJrun(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write("Sum.java", """
                import mpi.*;
                class Sum {
                    public static void main(String[] args) throws MPIException {
                        MPI.Init(args);
                        int[] sum = {1};
                        MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
                        MPI.Finalize();
                        System.out.println(sum[0] + " " + MPI.isFinalized());
                    }
                }
                """);
        String compile = "cp=$(jrun --print-classpath) && javac -cp $cp Sum.java";
        site.shell(compile + " && java -cp $cp:. Sum && jrun -np 2 java Sum")
                .run()
                .assertSuccess()
                .assertLines("1 true", "2 true", "2 true");
    }

    @Test
    void heatMatchesTheSerialResultWithMoreRanksThanCores(Testbed testbed) {
        Result result = testbed.thisMachine().jrun("-np 16 examples.jar heat").run();
        assertThat(result.assertSuccess().out()).startsWith("heat on 16 ranks matches the serial result");
    }

    @Test
    void oneHostSharesMemoryAndOpensNoTcpPort(Testbed testbed) {
        testbed.thisMachine()
                .jrun("-np 2" + SCENARIO + "exchange")
                .run()
                .assertSuccess()
                .assertLines("0 of 2: 2 on its host, 1 shared, 0 tcp", "1 of 2: 2 on its host, 1 shared, 0 tcp");
    }

    @Test
    void shortBlockingCallsAllocateNothing(Testbed testbed) {
        testbed.thisMachine()
                .jrun("-np 2" + SCENARIO + "allocation")
                .run()
                .assertSuccess()
                .assertLines("0 bytes a round", "0 bytes a round");
    }

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM"})
    void eachPairOfRanksGetsOneLinkOfTheRightKind(Way way, Testbed testbed) {
        way.stage(testbed)
                .jrun(SCENARIO + "exchange")
                .run()
                .assertSuccess()
                .assertLines(
                        "0 of 3: 2 on its host, 1 shared, 2 tcp",
                        "1 of 3: 2 on its host, 1 shared, 2 tcp",
                        "2 of 3: 1 on its host, 0 shared, 3 tcp");
    }

    @ParameterizedTest
    @ValueSource(strings = {"strangers", "decoys", "ipv6-only"})
    void ranksFindEachOtherOnAnAwkwardNetwork(String network, Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2 --network " + network);
        assertThat(site.jrun("-H n1,n2 examples.jar heat").run().assertSuccess().out())
                .contains("matches");
    }

    @Test
    void anUnreachablePeerIsAnErrorThatListsTheAttemptsUntilThePortsAreChosen(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2 --network firewall");
        String job = "--oob-ports 50000-50004 -H n1,n2 examples.jar heat";
        // With no end to the range, a rank might draw one of the ports that are open.
        String closedPorts = "--mca btl_tcp_port_min_v4 40000 --mca btl_tcp_port_range_v4 100 ";
        Result blocked = site.jrun("--heartbeat-timeout 6s " + closedPorts + job)
                .allowingStackTrace()
                .run()
                .assertFailure(16, "cannot reach rank");
        assertThat(blocked.err()).containsPattern("\n  [0-9.]+:\\d+ from [0-9.]+: timed out");

        site.jrun("--mca btl_tcp_port_min_v4 50005 --mca btl_tcp_port_range_v4 5 " + job)
                .run()
                .assertSuccess();
    }

    @Test
    void aChoiceOfNetworkThatLeavesNoneIsRefused(Testbed testbed) {
        Result result = testbed.cluster()
                .jrun("--mca btl_tcp_if_include ib0 -H n1,n2 examples.jar heat")
                .allowingStackTrace()
                .run();
        assertThat(result.assertStatus(1).err()).contains("no network interface is left", "not in the include list");
    }

    @Test
    void aSmallDevShmSlowsAJobAndSaysSo(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.command("mount -o remount,size=128k /dev/shm")
                .on(site.host("n1"))
                .run()
                .assertSuccess();
        Result result = site.jrun("-H n1:2" + SCENARIO + "exchange").run().assertStatus(0);
        assertThat(result.lines()).hasSize(2).allMatch(line -> line.contains("0 shared"));
        assertThat(result.err()).contains("cannot share memory with rank", "of 128 KiB free");
    }

    @Test
    void runningOutOfDescriptorsNamesTheLimitAndThePeer(Testbed testbed) {
        testbed.thisMachine()
                .shell("ulimit -n 200; jrun -np 2" + SCENARIO + "no-descriptors")
                .allowingStackTrace()
                .run()
                .assertFailure(16, "cannot reach rank 1", "the limit is 200", "ulimit -n");
    }

    @Test
    void aFatalErrorShowsItsRankAndStackAndItsClassIsTheStatus(Testbed testbed) {
        Result result = testbed.thisMachine()
                .jrun("-np 2" + SCENARIO + "wrong-rank")
                .allowingStackTrace()
                .run()
                .assertFailure(6, "rank 1", "there is no rank 99");
        assertThat(result.err()).contains("at jrun.testbed.programs.MpiScenario.main");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exit 0", "desert"})
    void aRankThatEndsWithoutFinalizeFailsTheJobAndLeavesNoneHanging(String scenario, Testbed testbed) {
        Way.SSH
                .stage(testbed)
                .jrun("--keep-going" + SCENARIO + scenario)
                .run()
                .assertFailure(1, "rank 2", "exited without calling MPI.Finalize")
                .assertLines("rank 2 ended without calling Finalize", "rank 2 ended without calling Finalize");
    }

    @Test
    void aRankThatFailsIsTheCauseAndNotThoseThatMissIt(Testbed testbed) {
        Way.ONE_HOST
                .stage(testbed)
                .jrun("--keep-going" + SCENARIO + "exit 42")
                .allowingStackTrace()
                .run()
                .assertStatus(42);
    }

    @Test
    void whereFinalizingIsOptionalARankThatLeavesFailsNobody(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write("Leave.java", """
                import mpi.*;
                public class Leave {
                    public static void main(String[] arguments) throws Exception {
                        MPI.Init(arguments);
                        int[] word = new int[1];
                        if (MPI.COMM_WORLD.getRank() == 0) {
                            MPI.COMM_WORLD.recv(word, 1, MPI.INT, MPI.ANY_SOURCE, 0);
                            System.out.println("heard");
                        } else if (MPI.COMM_WORLD.getRank() == 1) {
                            try {
                                MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
                                MPI.COMM_WORLD.recv(word, 1, MPI.INT, 2, 0);
                            } catch (MPIException rank2HasLeft) {
                                MPI.COMM_WORLD.send(word, 1, MPI.INT, 0, 0);
                            }
                        }
                        System.exit(0);
                    }
                }
                """);

        site.jrun("--finalize-optional -np 3 Leave.java").run().assertSuccess().assertLines("heard");
    }
}
