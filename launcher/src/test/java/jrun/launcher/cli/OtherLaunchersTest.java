package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import jrun.start.StartMethod;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The variables and files of Open MPI, PRRTE, Hydra and Intel MPI are honoured, or warned of by name. */
class OtherLaunchersTest {
    @TempDir
    Path directory;

    private Shell shell;

    @BeforeEach
    void writeHosts() {
        shell = new Shell(directory).write("hosts", "a:2\nb:2\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HYDRA_HOST_FILE=hosts                 | -n 5                       | a a b b a
            I_MPI_HYDRA_HOST_FILE=hosts           | -ppn 1                     | a b
            HYDRA_HOST_FILE=hosts                 | -H c:2 -N 1                | c
            HYDRA_HOST_FILE=hosts                 | -n 3 true : -n 1           | a a b b
            I_MPI_HYDRA_HOSTS_GROUP=n[1-2]        | -n 3                       | n1 n2 n1
            OMPI_MCA_orte_default_dash_host=c:2   | -np 2                      | c c
            OMPI_MCA_rmaps_base_n_pernode=1       | --hostfile hosts           | a b
            OMPI_MCA_rmaps_base_pernode=1         | --hostfile hosts -N 2      | a a b b
            OMPI_MCA_rmaps_base_bynode=true       | --hostfile hosts           | a b a b
            OMPI_MCA_rmaps_base_bynode=2          | --hostfile hosts           | a b a b
            OMPI_MCA_rmaps_base_bynode=false      | --hostfile hosts           | a a b b
            PRTE_MCA_rmaps_default_mapping_policy=ppr:1:node | --hostfile hosts -N 2 | a a b b
            """)
    void aVariablePlacesRanksUnlessTheCommandLineDoes(String variable, String line, String hosts)
            throws UsageException {
        assertThat(shell.export(variable).hosts(line + " true")).isEqualTo(hosts);
        assertThat(shell.plan(line + " true").warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            I_MPI_JOB_TIMEOUT=7                       | --timeout 7
            I_MPI_JOB_TIMEOUT=-1                      | --timeout 0
            I_MPI_PORT_RANGE=0                        | --timeout 0
            HYDRA_FULL_ERROR=1                        | --timeout 0
            I_MPI_JOB_STARTUP_TIMEOUT=70              | --callback-timeout 70
            OMPI_MCA_orte_startup_timeout=70          | --callback-timeout 70
            I_MPI_PORT_RANGE=5000:5009                | --oob-ports 5000-5009
            MPIR_CVAR_CH3_PORT_RANGE=5000:5009        | --oob-ports 5000-5009
            HYDRA_IFACE=lo                            | --oob-include lo
            HYDRA_LAUNCHER_EXEC=/bin/hop              | --launch-agent /bin/hop
            I_MPI_HYDRA_BOOTSTRAP=rsh                 | -r rsh
            I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS=-4  | --agent-args -4
            I_MPI_HYDRA_DEBUG=enable                  | --trace launch
            """)
    void aVariableIsASetting(String variable, String options) throws UsageException {
        Settings typed = shell.settings(options);
        assertThat(shell.export(variable).settings("")).isEqualTo(typed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "I_MPI_PIN_DOMAIN=omp",
                "I_MPI_PERHOST=2",
                "I_MPI_HYDRA_BOOTSTRAP=lsf",
                "I_MPI_JOB_ABORT_SIGNAL=3",
                "HYDRA_MEMBIND=firsttouch",
                "HYDRA_BINDING=user:0,1",
                "HYDRA_RMK=cobalt",
                "HYDRA_BOOTSTRAP=slurm",
                "HYDRA_CONFIG_FILE=f",
                "MPIEXEC_PREFIX_DEFAULT=1",
                "OMPI_MCA_orte_xml_output=1",
                "OMPI_MCA_rmaps_dist_device=mlx5_0",
                "PRTE_MCA_prte_set_default_slots=sockets",
                "OMPI_MCA_orte_launch_agent=o",
                "PRTE_MCA_odls_base_signal_direct_children_only=1"
            })
    void oneThatIsNotHonouredIsNamedOnce(String variable) throws UsageException {
        assertThat(shell.export(variable).plan("-np 1 true : -np 1 true").warnings())
                .singleElement()
                .asString()
                .startsWith(variable.split("=", 2)[0] + " is ignored: ");
    }

    @Test
    void theLibrariesOwnAndAnOuterLaunchersAreNoneOfJrunsBusiness() throws UsageException {
        shell.export("I_MPI_FABRICS=shm", "I_MPI_PIN=off", "OMPI_MCA_btl=self", "OMPI_MCA_orte_xml_output=0");
        shell.export(
                "OMPI_MCA_orte_hnp_uri=1", "OMPI_MCA_orte_ess_num_procs=2", "OMPI_MCA_orte_app_num=0", "HYDRA_RMK=pbs");
        assertThat(shell.plan("true").warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            I_MPI_HYDRA_BOOTSTRAP=ssh | -n 2
            HYDRA_HOST_FILE=hosts     | -n 2
            """)
    void anAllocationBeatsWhatWasSetForAllJobs(String variable, String line) throws UsageException {
        shell.export(variable, "SLURM_JOB_ID=1", "SLURM_JOB_NODELIST=n[1-2]", "SLURM_TASKS_PER_NODE=1(x2)");
        assertThat(shell.hosts(line + " true")).isEqualTo("n1 n2");
        assertThat(shell.plan(line + " true").startMethod()).isEqualTo(StartMethod.SLURM);
        assertThat(shell.plan(line + " true").warnings())
                .singleElement()
                .asString()
                .startsWith(variable.split("=", 2)[0]);
    }

    @Test
    void oneLaunchersDefaultsDoNotPlaceTheOthersCommandLine() throws UsageException {
        shell.write(".openmpi/mca-params.conf", "rmaps_base_mapping_policy = node");
        assertThat(shell.hosts("-hosts a,b -ppn 2 true")).isEqualTo("a a b b");
        shell.export("HYDRA_HOST_FILE=hosts");
        assertThat(shell.hosts("-N 2 true")).isEqualTo("here.example.org here.example.org");
        assertThat(shell.plan("-N 2 true").warnings())
                .singleElement()
                .asString()
                .startsWith("HYDRA_HOST_FILE");
    }

    @Test
    void aRefusalNamesTheDefaultsBehindIt() {
        shell.write("jrun/etc/jrun.properties", "\ndefault-hostfile = /nowhere");
        assertThat(shell.refusal("true"))
                .contains("no such file", "etc/jrun.properties:2: default-hostfile '/nowhere'");
    }

    @Test
    void aTypedParameterIsWarnedOfToo() throws UsageException {
        assertThat(shell.plan("--mca rmaps_seq_priority 9 true").warnings())
                .containsExactly("--mca rmaps_seq_priority is ignored: jrun has no such setting");
    }

    @Test
    void eachSourceBeatsThoseBelowIt() throws UsageException {
        shell.write("ompi/bin/ompi_info", "").export("PATH=" + directory + "/ompi/bin");
        List<String> weakestFirst = List.of(
                "jrun/etc/jrun.properties",
                "ompi/etc/prte-mca-params.conf",
                ".prte/mca-params.conf",
                "ompi/etc/openmpi-mca-params.conf",
                ".openmpi/mca-params.conf",
                ".config/jrun/jrun.properties");
        int radix = 1;
        for (String file : weakestFirst) {
            shell.write(file, (file.endsWith(".conf") ? "routed_radix" : "radix") + " = " + ++radix);
            assertThat(shell.settings("").radix()).as(file).isEqualTo(radix);
        }
        assertThat(shell.export("OMPI_MCA_routed_radix=99").settings("").radix())
                .isEqualTo(99);
    }

    @Test
    void anOpenMpiFileIsReadAsPeopleWriteIt() throws UsageException {
        shell.write(".openmpi/mca-params.conf", """
                \uFEFF# The site's.\r
                btl = ^openib\r
                orte_default_hostfile="~/hosts"  /* for\r
                now: orte_tag_output = x */ plm_rsh_agent = nonesuch : sh -c\r
                --mca rmaps_base_mapping_policy node\r
                plm = tm\r
                what is this\r
                """);
        assertThat(shell.hosts("true")).isEqualTo("a b a b");
        assertThat(shell.settings("").launchAgent()).contains(List.of("sh", "-c"));
        assertThat(shell.plan("true").warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("mca-params.conf:6: plm is ignored"),
                        warning -> assertThat(warning).contains("mca-params.conf:7: 'what is this' is ignored"));
        assertThat(shell.write(".openmpi/mca-params.conf", "\nrouted_radix = x").refusal("true"))
                .contains("mca-params.conf:2: routed_radix");
    }

    @Test
    void theLibrarysDefaultHostfileCountsIfItNamesAHost() throws UsageException {
        shell.export("OPAL_PREFIX=ompi").write("ompi/etc/openmpi-default-hostfile", "# None.");
        assertThat(shell.hosts("-np 1 true")).isEqualTo("here.example.org");
        assertThat(shell.write("ompi/etc/openmpi-default-hostfile", "z slots=2").hosts("true"))
                .isEqualTo("z z");
    }

    @Test
    void hydrasFileOfOptionsIsNamed() throws UsageException {
        assertThat(shell.write(".mpiexec.hydra.conf", "-ppn 2").plan("true").warnings())
                .singleElement()
                .asString()
                .contains(".mpiexec.hydra.conf is ignored");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --depth 4             | --map-by slot:PE=N
            -d 4                  | --map-by slot:PE=N
            --cpu-bind depth      | --map-by slot:PE=N
            --cpu-bind list:0:1   | --rankfile
            -rr                   | -ppn 1
            -prot                 | leave it out
            -gpu                  | leave it out
            """)
    void anotherVendorsOptionIsRefusedWithWhatToType(String option, String advice) {
        assertThat(shell.refusal(option + " true")).contains(advice).doesNotContain("unknown option");
    }

    @Test
    void orItWorks() throws UsageException {
        assertThat(shell.spec("--cpu-bind core true").binding())
                .isEqualTo(shell.spec("--bind-to core true").binding());
        assertThat(shell.plan("-print-rank-map true").listing(shell.spec("true")))
                .startsWith("Map: ");
    }

    @Test
    void anErrorInAnyFileHasItsLine() {
        shell.write("apps", "-np 1 true\n-wdir \"/tmp/a b\" -np 3 true\n").write("jars", "\n-np 1 absent.jar");
        assertThat(shell.refusal("--app apps")).startsWith("apps:2: ").contains("quotes");
        assertThat(shell.refusal("--app jars")).startsWith("jars:2: jar 'absent.jar' not found");
        shell.write("ranks", "rank 0=a\nrank 1=a slot=99");
        assertThatThrownBy(() ->
                        shell.plan("--do-not-launch --rankfile ranks true").listingInsteadOfLaunch(warning -> {}))
                .hasMessageContaining("ranks:2");
    }
}
