package jrun.testbed.nativempi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jrun.testbed.harness.Command;
import jrun.testbed.harness.Conda;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Spawns, ports, names and sessions in the native libraries. Debian's MPICH 4 has only the last two. */
@SystemTest
class SpawnIT {
    private static final String SPAWNING = "jrun.testbed.nativempi.Family#thatSpawn";

    static Stream<Arguments> everywhere() {
        return Family.all().stream()
                .flatMap(family -> Stream.of("here", "tree", "slurm").map(where -> Arguments.of(family, where)));
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void aProgramSpawnsPublishesConnectsAndHasSessions(Family family, String where, Testbed testbed) {
        Site site = family.forFamilies(testbed.cluster());
        String hosts = switch (where) {
            case "here" -> "-usize 6";
            case "tree" -> "--radix 1 -H n1:2,n2:2,n3:2";
            default -> "";
        };
        if (where.equals("slurm")) {
            site.allocate("--nodes=3 --ntasks-per-node=2");
        }
        List<String> expected = new ArrayList<>(
                List.of("lookup: refused", "found somewhere; again: refused", "unpublish: done", "later: refused"));
        if (family.spawns()) {
            List<String> on = where.equals("here") ? List.of("head", "head", "head") : List.of("n2", "n3", "n3");
            for (int rank = 0; rank < 3; rank++) {
                expected.add("child %d of 3: program %d, universe 6, on %s in %s, colour none, given '%s'"
                        .formatted(rank, Math.min(rank, 1), on.get(rank), folder(site), rank == 0 ? "a b=c" : ""));
                expected.add("parent " + rank + " met 3");
                expected.add("rank " + rank + " met " + (rank == 0 ? 2 : 1));
            }
        }

        Result tour =
                run(family, site.jrun(hosts + " -np 3 ./families " + (family.spawns() ? "tour" : "names")), expected);

        assertThat(tour.messages())
                .anyMatch(line -> line.endsWith(": MPI_Lookup_name fails in rank 0: nobody has published 'service'"))
                .filteredOn(line -> line.contains("MPI_Lookup_name"))
                .hasSize(1);
        if (family != Family.OPEN_MPI) {
            run(family, site.jrun(hosts + " -np 3 ./families session"), List.of("world has 3", "rest has 2"));
        }
    }

    @ParameterizedTest
    @MethodSource(SPAWNING)
    void infoKeysPlaceAChildAndAChildHasChildren(Family family, Testbed testbed) {
        Site site = family.forFamilies(testbed.cluster());
        site.write("sub/file", "");

        site.jrun("-H n1:2,n3 -np 1 -x COLOUR=red ./families spawn report 1 host=n3 wdir=sub")
                .run()
                .assertStatus(0)
                .assertLines(
                        "child 0 of 1: program 0, universe 3, on n3 in /sub, colour red, given ''", "parent 0 met 1");
        site.jrun("-np 1 -l ./families descend 2")
                .run()
                .assertSuccess()
                .assertLines("[0] 2 generations below", "[2,0] 1 generations below", "[3,0] 0 generations below");
    }

    /** Open MPI 5's threads may race to learn a child's address. It warns and tries again, under its own mpirun too. */
    @ParameterizedTest
    @MethodSource(SPAWNING)
    void threadsSpawnAtOnce(Family family, Testbed testbed) {
        Result result = family.forFamilies(testbed.cluster())
                .jrun("-np 1 ./families threads")
                .run()
                .assertStatus(0)
                .assertLines("a thread met 1", "a thread met 1", "a thread met 1");

        assertThat(result.messages()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource(SPAWNING)
    void aSpawnThatCannotBeServedIsAnErrorAndOneWarning(Family family, Testbed testbed) {
        Result result = family.forFamilies(testbed.cluster())
                .jrun("-H head:2 -np 1 ./families try ./families 2")
                .run()
                .assertStatus(0)
                .assertLines("refused", "parent 0 met 1");

        assertThat(result.messages())
                .singleElement()
                .asString()
                .contains("MPI_Comm_spawn fails in rank 0: too few slots for 2 more ranks: the free ones are head:1");
    }

    @ParameterizedTest
    @MethodSource(SPAWNING)
    void aChildThatDiesOrIsNoMpiProgramEndsItsParent(Family family, Testbed testbed) {
        Site site = family.forFamilies(testbed.cluster());

        site.jrun("-np 1 ./families spawn die 2").run().assertFailure(137, "job 2: rank 1 on head");
        site.jrun("-np 1 ./families try true 1").run().assertFailure(1, "job 2", "MPI_Init");
        site.script(
                "other", "exec java -cp \"programs.jar:$JRUN_CLASSPATH\" jrun.testbed.programs.MpiScenario exchange");
        site.jrun("-np 1 ./families try ./other 1")
                .run()
                .assertFailure(1, "job 2", "uses Java's package mpi and its parent uses");
        if (family == Family.OPEN_MPI_5) {
            site.jrun("--with-ft ulfm -np 1 ./families try false 1").run().assertFailure(1, "job 2");
        }
    }

    @Test
    void mpichOpensOneSessionAfterAnother(Testbed testbed) {
        Requires.that(Conda.isAtHand(), "MPICH 5");

        Result result = Family.MPICH_5
                .forFamilies(testbed.cluster())
                .jrun("-np 2 ./families sessions")
                .run()
                .assertSuccess();

        assertThat(result.lines()).filteredOn("world has 2"::equals).hasSize(2);
    }

    @Test
    void aParentOutlivesAChildThatHasDisconnectedAndIsToldIfItFallsSilent(Testbed testbed) {
        Site site = Family.OPEN_MPI.forFamilies(testbed.cluster());
        Run apart = site.jrun("-np 1 -x STAY=go --events events ./families spawn die-apart 1")
                .start()
                .awaitErr("job 2: rank 0");
        site.write("go", "");

        apart.await().assertFailure(137).assertLines("parent 0 met 1");
        assertThat(Io.read(site.file("events"))).contains("\"rank_ended\",\"rank\":0,\"host\":\"head\",\"status\":0");
        site.jrun("-np 1 --stall-notice 1s ./families merge die")
                .start()
                .awaitErr("jrun: a job that this one had disconnected from has failed")
                .signalGroup("INT")
                .await()
                .assertStatus(137);
    }

    @ParameterizedTest
    @MethodSource(SPAWNING)
    void jobsOfAPoolConnectByANameThatGoesWithItsOwner(Family family, Testbed testbed) {
        String script =
                "jrun -np 1 ./families server & jrun -np 2 ./families client; wait; jrun -np 1 ./families client";

        family.forFamilies(testbed.cluster())
                .jrun("--pool -H head:2,n1 -- sh -c", script)
                .run()
                .assertStatus(0)
                .assertLines("server 0 met 2", "client 0 met 1", "client 1 met 1", "no service");
    }

    @Test
    void anAcceptThatWaitsIsNamedAndAClientsDeathEndsItsServer(Testbed testbed) {
        Site site = Family.OPEN_MPI.forFamilies(testbed.cluster());
        Run pool = site.jrun("--pool -H head:2 -- bash -c", """
                        jrun -np 1 --stall-notice 1s ./families server &
                        read -r; jrun -np 1 ./families client die; wait $!""")
                .start()
                .awaitErr("rank 0 on head has waited 1s in MPI_Comm_accept");

        assertThat(pool.type("\n").await().assertStatus(137).err())
                .contains("a job that is connected to this one has failed (./families): rank 0 on head");
    }

    @Test
    void aJobWithUlfmReplacesItsDeadAndThenTheirReplacement(Testbed testbed) {
        Requires.that(Conda.isAtHand(), "Open MPI 5");

        Result result = Family.OPEN_MPI_5
                .forFamilies(testbed.cluster())
                .jrun("--with-ft ulfm -H n1:2,n2:2 -np 3 ./families replace 2")
                .run()
                .assertStatus(0)
                .assertLines("3 again", "3 again", "3 again");

        assertThat(result.messages()).hasSize(2).last().asString().startsWith("jrun: job 2: rank 0 on n2");
    }

    /** With libpmix alone, since Open MPI 5.0 corrupts its heap over a named set, under its own mpirun too. */
    @Test
    void theRanksOfAProcessSetHaveAFenceOfTheirOwn(Testbed testbed) {
        Site site = Family.addPmixClient(testbed.cluster(), "subsets");

        site.jrun("-H n1:2,n2:2 --pset ice -np 1 ./subsets : --pset ocean -np 2 ./subsets : --pset ice -np 1 ./subsets")
                .run()
                .assertSuccess()
                .assertLines(
                        "0 of ice,ocean: ice sums to 3",
                        "1 of ice,ocean: ocean sums to 3",
                        "2 of ice,ocean: ocean sums to 3",
                        "3 of ice,ocean: ice sums to 3");
    }

    /** No MPICH at hand is built to ask for these, so a script stands in for it. */
    @Test
    void someRanksHaveABarrierOfTheirOwnInPmi12(Testbed testbed) {
        Result result = testbed.thisMachine()
                .jrun("--launcher fork -H a:2,b bash -c", """
                        ((JRUN_RANK == 1)) && exit
                        exec 3<>"/dev/tcp/${PMI_PORT/://}"
                        ask() { echo "cmd=$*" >&3; read -r answer <&3; }
                        ask initack "pmiid=$PMI_ID"; read -r <&3; read -r <&3; read -r <&3
                        ask put "key=$JRUN_RANK" "value=from $JRUN_RANK"
                        ask barrier_in group=2,0:17; echo "$answer"
                        ask get "key=$((2 - JRUN_RANK))"; echo "$answer"
                        ask novelty; echo "$answer"
                        """)
                .run()
                .assertStatus(0);

        assertThat(result.lines())
                .contains(
                        "cmd=barrier_out rc=0 tag=17",
                        "cmd=get_result rc=0 value=from 0",
                        "cmd=get_result rc=0 value=from 2",
                        "cmd=novelty_result rc=1 msg=unknown_command");
    }

    @Test
    void mpi4pysExecutorFillsTheAllocation(Testbed testbed) {
        Requires.that(Files.isDirectory(Path.of("/usr/lib/python3/dist-packages/mpi4py")), "python3-mpi4py");
        Site site = testbed.cluster();
        site.write("pool.py", """
                from mpi4py import MPI
                from mpi4py.futures import MPIPoolExecutor
                def hosts(_):
                    return MPI.COMM_WORLD.allgather(MPI.Get_processor_name())
                if __name__ == "__main__":
                    with MPIPoolExecutor() as pool:
                        print(*list(pool.map(hosts, range(3)))[0])
                """);

        site.jrun("-H n1:2,n2:2 -np 1 /usr/bin/python3 pool.py")
                .run()
                .assertSuccess()
                .assertLines("n1 n2 n2");
    }

    @Test
    void rmpiSpawnsAWorkerForEverySlot(Testbed testbed) {
        Requires.that(Files.isDirectory(Path.of("/usr/lib/R/site-library/Rmpi")), "r-cran-rmpi");

        testbed.cluster()
                .jrun("-H n1,n2 -np 1 Rscript -e", """
                        library(Rmpi); mpi.spawn.Rslaves(quiet = TRUE); \
                        writeLines(unlist(mpi.remote.exec(Sys.info()[['nodename']]))); \
                        invisible(mpi.close.Rslaves()); mpi.quit()""")
                .run()
                .assertSuccess()
                .assertLines("n1", "n2");
    }

    @Test
    void twoHundredSpawnsLeaveThreadsDescriptorsAndMemoryFlat(Testbed testbed) {
        Site site = Family.OPEN_MPI.forFamilies(testbed.cluster());
        Run job = site.jrun("-H head:2 -np 1 -x PAUSE_AT=40 ./families repeat 200 1")
                .start();
        Proc launcher = job.awaitOut("after-40").launcher();
        Usage early = Usage.onceIdle(launcher);
        site.write("after-40", "");
        Wait.within(
                Wait.DEADLINE.multipliedBy(5),
                "the last spawn",
                () -> job.out().contains("after-200") || !job.isRunning());
        Usage late = Usage.onceIdle(launcher);
        site.write("after-200", "");
        job.await().assertSuccess();

        assertThat(late.threads).isLessThanOrEqualTo(early.threads + 10);
        assertThat(late.descriptors).isLessThanOrEqualTo(early.descriptors + 10);
        assertThat(late.megabytes).isLessThanOrEqualTo(early.megabytes + 40);
    }

    /** Of the launcher and its PMIx servers together. */
    private record Usage(long threads, long descriptors, long megabytes) {
        static Usage onceIdle(Proc launcher) {
            Wait.throughout(
                    "the last child to be gone, and a spare server to be there",
                    Duration.ofSeconds(1),
                    () -> launcher.family().stream().filter(Proc::isJava).count() == 3);
            List<Proc> jvms = launcher.family().stream().filter(Proc::isJava).toList();
            return new Usage(
                    jvms.stream().mapToLong(Proc::threads).sum(),
                    jvms.stream().mapToLong(Proc::descriptors).sum(),
                    jvms.stream().mapToLong(Proc::peakMegabytes).sum());
        }
    }

    /** Debian's MPICH never returns from MPI_Finalize over TCP, so it is ended once it has said all. */
    private static Result run(Family family, Command command, List<String> lines) {
        Run job = command.start().closeStdin();
        if (family != Family.MPICH) {
            return job.await().assertStatus(0).assertLines(lines.toArray(String[]::new));
        }
        lines.forEach(job::awaitOut);
        return job.signalGroup("TERM").await();
    }

    private static String folder(Site site) {
        return site.directory().substring(site.directory().lastIndexOf('/'));
    }
}
