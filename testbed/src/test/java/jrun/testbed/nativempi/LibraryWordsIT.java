package jrun.testbed.nativempi;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What passes between jrun and a library, besides the wire-up. */
@SystemTest
class LibraryWordsIT {
    @ParameterizedTest
    @MethodSource(Family.OPEN_MPIS)
    void anErrorIsShownUnderItsRankAndBeforeTheVerdict(Family family, Testbed testbed) {
        Result result = family.addVariables(testbed.cluster())
                .jrun("-l -H n1,n2 ./trials send")
                .run();

        assertThat(result.err()).containsPattern("(?s)\\[1] [^\\n]*MPI_ERR_RANK.*jrun: rank 1 on n2");
    }

    /** With libpmix alone, since Open MPI 5 may exit before it has sent its help, under its own mpirun too. */
    @Test
    void helpThatComesJustBeforeAnExitIsShown(Testbed testbed) {
        Result result = Family.addPmixClient(testbed.cluster(), "parting")
                .jrun("-H n1 ./parting")
                .run();

        assertThat(result.assertStatus(14).complaints()).startsWith("parting words\n");
    }

    @ParameterizedTest
    @MethodSource(Family.OPEN_MPIS)
    void aWarningIsShownAndTheJobGoesOn(Family family, Testbed testbed) {
        Result result = family.addVariables(testbed.cluster())
                .jrun("-np 2 --mca btl_tcp_port_min_v4 70000 ./trials ring")
                .run();

        assertThat(result.assertStatus(0).lines()).hasSize(2);
        assertThat(result.err()).contains("btl_tcp_port_min_v4");
    }

    @ParameterizedTest
    @MethodSource(Family.OPEN_MPIS)
    void boundRanksKnowTheirNeighbours(Family family, Testbed testbed) {
        Site site = family.addVariables(testbed.cluster());
        site.write("ranks", "rank 0=n1 slot=0\nrank 1=n2 slot=0\nrank 2=n1 slot=0\n");

        site.jrun("--rankfile ranks ./trials neighbours")
                .run()
                .assertSuccess()
                .assertLines(
                        "2 on the core, 2 on the socket",
                        "1 on the core, 1 on the socket",
                        "2 on the core, 2 on the socket");
    }

    @ParameterizedTest
    @MethodSource(Family.OPEN_MPIS)
    void finalizingCanBeMadeOptional(Family family, Testbed testbed) {
        family.onOneHost(testbed.cluster(), "--mca orte_allowed_exit_without_sync 1 -np 2 ./trials leave")
                .run()
                .assertSuccess();
    }

    @Test
    void aJobInsideARankHasNothingOfTheOuterJobs(Testbed testbed) {
        Family.OPEN_MPI
                .addVariables(testbed.cluster())
                .jrun("-np 1 jrun -H n1:2 ./trials ring")
                .run()
                .assertSuccess()
                .assertLines("rank 0 of 2: token 2", "rank 1 of 2: token 2");
    }

    @Test
    void thePmixServerOutlivesSlurmsWarning(Testbed testbed) {
        Site site = Family.OPEN_MPI.addVariables(testbed.cluster());
        site.allocate("--nodelist=n1 --ntasks=1");
        Run job = site.jrun("bash -c", "trap '' USR1; ./trials ring; read -r; ./trials ring")
                .start()
                .awaitOut("token");

        site.shell("scancel --signal=USR1 $SLURM_JOB_ID").run().assertSuccess();

        job.type("\n").await().assertSuccess().assertLines("rank 0 of 1: token 1", "rank 0 of 1: token 1");
    }

    @Test
    void itAllWorksInLittleAddressSpaceAndAFullTmp(Testbed testbed) {
        Family.OPEN_MPI
                .addVariables(testbed.privateCluster("--nodes 1"))
                .shell("""
                        mount -t tmpfs -o size=64k tmpfs /tmp && mount -t tmpfs -o size=64k tmpfs /var/tmp
                        trap 'umount /tmp /var/tmp' EXIT
                        head -c 64k /dev/zero | tee /tmp/fill >/var/tmp/fill
                        ulimit -v 1500000
                        jrun -np 2 ./trials ring && jrun -np 2 examples.jar ring
                        """)
                .run()
                .assertSuccess()
                .assertLines("rank 0 of 2: token 2", "rank 1 of 2: token 2", "token went round 2 ranks");
    }
}
