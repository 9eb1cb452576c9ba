package jrun.testbed.nativempi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every way for a native job to go wrong is named, and leaves nothing in /dev/shm, which the harness checks. */
@SystemTest
class NativeFailuresIT {
    static List<Arguments> absences() {
        List<Arguments> absences = new ArrayList<>();
        Family.all().forEach(family -> absences.add(Arguments.of(family, "head:2")));
        Family.openMpis().forEach(family -> absences.add(Arguments.of(family, "head,n1")));
        return absences;
    }

    static List<Arguments> deeds() {
        List<Arguments> deeds = new ArrayList<>();
        for (Family family : Family.all()) {
            for (String where : List.of("here", "ssh", "slurm")) {
                deeds.add(Arguments.of(family, where, "abort", 42, "aborted"));
                deeds.add(Arguments.of(family, where, "quit", 1, "without calling MPI_Finalize"));
            }
            deeds.add(Arguments.of(family, "ssh", "die", 137, "KILL"));
        }
        return deeds;
    }

    @ParameterizedTest
    @MethodSource("deeds")
    void theRankThatDidItIsTheCause(
            Family family, String where, String deed, int status, String words, Testbed testbed) {
        Site site = family.addVariables(testbed.cluster());
        if (where.equals("slurm")) {
            site.allocate("--nodelist=n1,n2 --ntasks=3");
        }
        String options = where.equals("ssh") ? "--radix 2 -H n1,n2,n3" : "-np 3";
        site.jrun(options + " ./trials " + deed).run().assertFailure(status, "rank 2", words);
    }

    @ParameterizedTest
    @MethodSource("absences")
    void aRankThatNeverInitialisesDoesNotStrandTheOthers(Family family, String hosts, Testbed testbed) {
        family.addVariables(testbed.cluster())
                .jrun("-H " + hosts + " -np 1 ./trials ring : -np 1 true")
                .run()
                .assertFailure(1, "rank 1", "has left the job", "MPI_Init");
    }

    @ParameterizedTest
    @CsvSource({"head:2, ./open-mpi, Open MPI", "'n1,n2', ./open-mpi, Open MPI", "head:2, examples.jar heat, Java"})
    void programsOfDifferentLibrariesAreRefused(String hosts, String other, String library, Testbed testbed) {
        Site site = Family.OPEN_MPI.addVariables(testbed.cluster());
        site.command("mv trials open-mpi").run().assertSuccess();
        Family.MPICH
                .addVariables(site)
                .jrun("-H " + hosts + " -np 1 ./trials : -np 1 " + other)
                .run()
                .assertFailure(1, "uses MPICH and rank 1", "uses " + library, "one MPI library");
    }

    @ParameterizedTest
    @MethodSource(Family.ALL)
    void aScriptThatLeavesBeforeASecondProgramIsNamed(Family family, Testbed testbed) {
        Site site = testbed.cluster();
        site.script("twice", "./trials ring; [ $JRUN_RANK = 1 ] || ./trials ring");

        family.onOneHost(site, "-np 2 ./twice").run().assertFailure(1, "rank 1", "has left the job");
    }

    @ParameterizedTest
    @MethodSource(Family.ALL)
    @Alone
    void aFinalizeThatWaitsNamesTheMissingRank(Family family, Testbed testbed) {
        Run job = family.onOneHost(testbed.cluster(), "-np 2 --stall-notice 2s ./trials linger")
                .start();
        job.awaitErr("rank 1 on").signalGroup("TERM");
        assertThat(job.await().err())
                .contains("a fence has waited")
                .containsPattern("rank 1 on .*: running, not finalized");
    }

    @Test
    @Alone
    void ranksThatHaveFinalizedAreToldFromThoseThatHaveNot(Testbed testbed) {
        Run job = Family.OPEN_MPI
                .onOneHost(
                        testbed.cluster(),
                        "-np 2 --stall-notice 1s --mca async_mpi_finalize 1 sh -c",
                        "./trials linger; exec sleep 1000")
                .start();
        job.awaitErr("others have not").signalGroup("TERM");
        assertThat(job.await().err())
                .containsPattern("rank 0 on .*: finalized, still running")
                .containsPattern("rank 1 on .*: running, not finalized");
    }

    @ParameterizedTest
    @MethodSource(Family.ALL)
    void aKilledLauncherLeavesNoSharedMemory(Family family, Testbed testbed) {
        Site site = testbed.cluster();
        Run job = family.onOneHost(site, "-np 2 ./trials idle").start().awaitOut("ready\n", 2);
        job.launcher().signal("KILL");
        job.await().assertStatus(137);
        site.awaitClean();
    }

    @Test
    void aCrashOfLibpmixFailsTheJob(Testbed testbed) {
        Site site = testbed.cluster();
        Run job = Family.OPEN_MPI.onOneHost(site, "-np 2 ./trials idle").start().awaitOut("ready\n", 2);
        helper(site).signal("ABRT");
        job.await().assertFailure(125, "PMIx server", "libpmix", "ABRT");
    }

    @Test
    void aMissingLibpmixIsAMessage(Testbed testbed) {
        Result result = Family.OPEN_MPI
                .onOneHost(testbed.cluster(), "-np 2 --pmix-library missing/libpmix.so ./trials ring")
                .run();
        result.assertFailure(125, "/missing/libpmix.so", "No such file", "install libpmix", "--pmix-library")
                .assertLines();
    }

    @Test
    void anotherUserGetsNoAnswerFromAnyPort(Testbed testbed) {
        Site site = testbed.cluster();
        Run job = Family.OPEN_MPI.onOneHost(site, "-np 1 ./trials idle").start().awaitOut("ready\n");
        Proc rank = site.head().rank(0);
        String greet =
                "exec 3<>/dev/tcp/" + rank.variable("PMI_PORT").orElseThrow().replace(':', '/')
                        + "; echo cmd=initack pmiid=" + rank.variable("PMI_ID").orElseThrow() + " >&3; head -n 1 <&3";
        site.shell(greet).run().assertLines("cmd=initack");
        site.shell(greet).as("bashuser").run().assertLines();

        String uri = rank.variable("PMIX_SERVER_URI4").orElseThrow();
        String relay = uri.substring(uri.lastIndexOf(':') + 1);
        site.shell("cat </dev/tcp/127.0.0.1/" + relay).as("bashuser").run().assertLines();

        // The relay's connections are the only ones from 127.1.0.0/16.
        String libpmix = site.shell("ss -Htn src 127.1.0.0/16 | sed 's/.*://'")
                .run()
                .out()
                .strip();
        site.shell("timeout 1 bash -c ': </dev/tcp/127.0.0.1/" + Integer.parseInt(libpmix) + "'")
                .as("bashuser")
                .run()
                .assertStatus(124);
        job.signalGroup("TERM").await().assertStatus(143);
    }

    private static Proc helper(Site site) {
        return site.head()
                .process(
                        "the PMIx server",
                        process ->
                                process.isJava() && process.arguments().contains("jrun.daemon.pmix.helper.HelperMain"));
    }
}
