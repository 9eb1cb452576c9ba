package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same command line, given to jrun and to Debian's launchers, places ranks alike and ends alike. */
@SystemTest
class DifferentialIT {
    /** Unbound, as jrun is. */
    private static final String OPEN_MPI = "mpirun.openmpi --allow-run-as-root --bind-to none";

    private static final String HYDRA = "mpiexec.hydra";

    private static final String OPEN_MPI_VARIABLES = """
            $OMPI_COMM_WORLD_RANK $OMPI_COMM_WORLD_SIZE $OMPI_COMM_WORLD_LOCAL_RANK $OMPI_COMM_WORLD_LOCAL_SIZE \
            $OMPI_COMM_WORLD_NODE_RANK $OMPI_NUM_APP_CTX $OMPI_APP_CTX_NUM_PROCS $OMPI_COMMAND \
            $OMPI_MCA_btl""";
    private static final String HYDRA_VARIABLES = "$PMI_RANK $PMI_SIZE $MPI_LOCALRANKID $MPI_LOCALNRANKS";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            6  | --hostfile hosts -x WORD=set -mca btl self,tcp ./show an argument
            6  | --hostfile hosts --map-by node -np 6 --wdir /tmp SHOW
            10 | --hostfile hosts --map-by slot:OVERSUBSCRIBE -np 10 SHOW
            5  | --hostfile hosts --rank-by node -np 5 SHOW
            4  | -H n2:4,n1:2 -N 2 SHOW
            3  | -H n1,n2,n1 SHOW
            5  | --hostfile hosts -np 1 SHOW one : -np 4 SHOW two
            3  | --hostfile hosts --rankfile ranks -np 3 SHOW
            """)
    void asOpenMpi(int ranks, String line, Testbed testbed) {
        compare(ranks, OPEN_MPI, OPEN_MPI_VARIABLES, line, testbed.cluster());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            9 | -f machines -n 9 -genv WORD set SHOW
            5 | -hosts n1,n2 -ppn 2 -n 5 -wdir /tmp SHOW
            5 | -hosts n2:2,n1 -genv WORD all -n 1 -env WORD own SHOW one : -n 4 SHOW two
            3 | -hosts n1,n2 -l -N 3 SHOW
            """)
    void asHydra(int ranks, String line, Testbed testbed) {
        compare(ranks, HYDRA, HYDRA_VARIABLES, line, testbed.cluster());
    }

    @Test
    void asOpenMpiInAnAllocation(Testbed testbed) {
        Site site = testbed.cluster();
        site.allocate("-N2 --ntasks-per-node=2");
        compare(4, OPEN_MPI, OPEN_MPI_VARIABLES + " $OMPI_UNIVERSE_SIZE", "--map-by node SHOW", site);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mpirun.openmpi --allow-run-as-root | exit 7     | 7
            mpirun.openmpi --allow-run-as-root | kill -9 $$ | 137
            mpiexec.hydra                      | exit 7     | 7
            """)
    void aFailingRanksStatusIsTheJobs(String peer, String failure, int status, Testbed testbed) {
        Requires.programs(peer.split(" ")[0]);
        Site site = testbed.cluster();
        site.script("fail", "if [[ ${OMPI_COMM_WORLD_RANK-$PMI_RANK} == 1 ]]; then " + failure + "; fi");
        site.command(peer + " -host head:2 -np 2 ./fail").run().assertStatus(status);
        site.jrun("-host head:2 -np 2 ./fail").run().assertStatus(status);
    }

    private static void compare(int ranks, String peer, String variables, String line, Site site) {
        Requires.programs(peer.split(" ")[0]);
        site.write("hosts", "n1 slots=3\nn2 slots=1 # small\nn3 slots=2\n");
        site.write("machines", "n1:1\nn2:2\nn3\n");
        site.write("ranks", "rank 0=n3 slot=0\nrank 1=n1 slot=0\nrank 2=n3 slot=0\n");
        String show = site.script("show", "echo \"$(hostname) $PWD $WORD $* " + variables + "\"");
        String words = line.replace("SHOW", show);
        Result expected = site.command(peer + " " + words).run().assertStatus(0);
        assertThat(expected.lines()).hasSize(ranks);
        site.jrun(words).run().assertSuccess().assertLines(expected.lines().toArray(String[]::new));
    }
}
