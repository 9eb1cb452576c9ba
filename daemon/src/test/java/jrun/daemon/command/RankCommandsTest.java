package jrun.daemon.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.Dialect;
import jrun.os.ProcessLimits;
import jrun.os.exec.CannotStartException;
import jrun.os.hardware.Gpus;
import jrun.os.hardware.Level;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.Topology;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.OtherJobs;
import jrun.protocol.spec.Program;
import jrun.protocol.spec.RankMap;
import jrun.protocol.spec.Shipment;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The node under test is the second of two, and runs ranks 1 and 3 on its 6 cores and 8 GiB. */
class RankCommandsTest {
    private static final List<String> CORES = List.of("0", "1", "2", "3", "4", "5");
    private static final List<String> WHOLE = List.of("0-5");
    private static final NodeFacts FACTS =
            new NodeFacts(new Topology(CORES, CORES, WHOLE, WHOLE, WHOLE), 6, 8L << 30, Gpus.NONE);
    private static final String SHARE = "-XX:ActiveProcessorCount=3 -Xmx3072m -Xms64m";

    @TempDir
    Path root;

    private final Map<String, String> launchers = new HashMap<>();
    private final Map<String, String> daemons = new HashMap<>();
    private final Map<String, String> shipped = new HashMap<>();
    private final List<Shipment> shipments = new ArrayList<>();
    private Map<String, String> variables = Map.of();
    private Optional<List<String>> inherited = Optional.empty();
    private List<String> jvmOptions = List.of();
    private Optional<JobSpec.Debug> debug = Optional.empty();
    private Binding binding = Binding.NONE;
    private OtherJobs otherJobs = OtherJobs.NONE;
    private ProcessLimits limits = ProcessLimits.INHERITED;
    private String directory;
    private boolean directoryAsked;
    private boolean lineBuffered;

    @BeforeEach
    void install() throws IOException {
        directory = root.toString();
        launchers.put("PATH", root + "/bin");
        executable("bin/tool");
    }

    @Test
    void aRankKnowsItsPlace() throws CannotStartException {
        assertThat(tool().forRank(3).environment())
                .containsAllEntriesOf(Map.of("JRUN_RANK", "3", "PMI_RANK", "3", "OMPI_COMM_WORLD_RANK", "3"))
                .containsAllEntriesOf(Map.of("JRUN_SIZE", "4", "PMI_SIZE", "4", "OMPI_COMM_WORLD_SIZE", "4"))
                .containsAllEntriesOf(Map.of("JRUN_LOCAL_RANK", "1", "MPI_LOCALRANKID", "1", "JRUN_LOCAL_SIZE", "2"))
                .containsEntry("JRUN_CLASSPATH", "/jrun-api.jar:/jrun-mpi.jar")
                .containsEntry("PWD", directory);
    }

    @Test
    void theLaunchersVariablesWinExceptThoseOfItsHostAndOfAnotherJob() throws CannotStartException {
        launchers.putAll(Map.of("A", "launcher", "HOSTNAME", "head", "DISPLAY", ":0", "TMPDIR", root + "/absent"));
        launchers.putAll(Map.of("PMI_FD", "9", "PMIX_SERVER_URI4", "x", "PMIX_MCA_gds", "hash", "XAUTHORITY", "x"));
        daemons.putAll(Map.of("A", "node", "B", "node", "HOSTNAME", "n1", "JRUN_SOCKET", "/outer"));
        variables = Map.of("XAUTHORITY", "asked");
        assertThat(tool().forRank(1).environment())
                .containsAllEntriesOf(Map.of("A", "launcher", "B", "node", "HOSTNAME", "n1"))
                .containsAllEntriesOf(Map.of("PMIX_MCA_gds", "hash", "XAUTHORITY", "asked"))
                .doesNotContainKeys("DISPLAY", "TMPDIR", "PMI_FD", "PMIX_SERVER_URI4", "JRUN_SOCKET");
    }

    @Test
    void underASchedulerANodesGpusAreItsOwn() throws CannotStartException {
        launchers.putAll(Map.of("CUDA_VISIBLE_DEVICES", "0", "HIP_VISIBLE_DEVICES", "0"));
        daemons.put("CUDA_VISIBLE_DEVICES", "3");
        assertThat(tool().forRank(1).environment()).containsEntry("CUDA_VISIBLE_DEVICES", "0");
        for (String marker : List.of("SLURM_JOB_ID", "PBS_NODEFILE", "LSB_JOBID", "PE_HOSTFILE")) {
            launchers.put(marker, "1");
            assertThat(tool().forRank(1).environment())
                    .containsEntry("CUDA_VISIBLE_DEVICES", "3")
                    .doesNotContainKey("HIP_VISIBLE_DEVICES");
            launchers.remove(marker);
        }
    }

    @Test
    void ranksHaveTheJobsSlurmVariablesAndTheirNodesButNotTheSteps() throws CannotStartException {
        launchers.putAll(Map.of("SLURM_JOB_ID", "7", "SLURM_NTASKS", "8", "SLURM_JOB_GPUS", "0,1"));
        daemons.putAll(Map.of("SLURM_STEP_ID", "0", "SLURM_NTASKS", "2", "SLURM_EXTERNAL_LAUNCHER", "1"));
        daemons.putAll(Map.of("SLURM_STEP_GPUS", "2,3", "SLURM_CPUS_ON_NODE", "4", "SRUN_DEBUG", "3"));
        Map<String, String> slurms = new HashMap<>(tool().forRank(1).environment());
        slurms.keySet().removeIf(name -> !name.startsWith("S"));
        assertThat(slurms)
                .isEqualTo(Map.of(
                        "SLURM_JOB_ID",
                        "7",
                        "SLURM_NTASKS",
                        "8",
                        "SLURM_JOB_GPUS",
                        "2,3",
                        "SLURM_CPUS_ON_NODE",
                        "4",
                        "SLURM_STEP_ID",
                        "0"));
    }

    @Test
    void whatAnOuterJobSuppliedIsNotInheritedUnlessTheRankChangedIt() throws CannotStartException {
        launchers.put("OMPI_MCA_btl", "users");
        Map<String, String> users = Map.copyOf(launchers);
        launchers.putAll(Map.of("OMPI_MCA_osc_sm_backing_directory", "/outer", "MPIR_CVAR_POLLS_BEFORE_YIELD", "1"));
        SuppliedVariables.list(users, launchers);
        launchers.putAll(Map.of(
                "MPIR_CVAR_POLLS_BEFORE_YIELD", "9", "_STDBUF_O", "L", "LD_PRELOAD", "/own.so:/outer/libstdbuf.so"));
        assertThat(tool().forRank(1).environment())
                .containsAllEntriesOf(
                        Map.of("OMPI_MCA_btl", "users", "MPIR_CVAR_POLLS_BEFORE_YIELD", "9", "LD_PRELOAD", "/own.so"))
                .doesNotContainKeys("OMPI_MCA_osc_sm_backing_directory", "_STDBUF_O");
    }

    @Test
    void withheldVariablesDoNotComeThroughTheDaemon() throws CannotStartException {
        launchers.putAll(Map.of("A", "1", "B", "2"));
        daemons.putAll(launchers);
        inherited = Optional.of(List.of("A"));
        assertThat(tool().forRank(1).environment()).containsKeys("A", "PATH").doesNotContainKey("B");
    }

    @Test
    void programsAreFoundAsOpenMpiFindsThem() throws Exception {
        executable("tool");
        executable("local");
        executable("first/tool");
        assertThat(line(new Program.Native("tool", List.of()), "a")).isEqualTo("tool a");
        assertThat(line(new Program.Native("./tool", List.of()))).isEqualTo("./tool");
        assertThat(line(new Program.Native("local", List.of()))).isEqualTo(root + "/local");
        assertThat(line(new Program.Native("tool", List.of("first")))).isEqualTo(root + "/first/tool");
        shipments.add(new Shipment("/head/coming", Shipment.Kind.FILE));
        assertThat(line(new Program.Native("./coming", List.of()))).isEqualTo("./coming");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            absent     | 127 | not found in the PATH or
            ./absent   | 127 | not found in
            Main       | 127 | add -cp .
            Main.class | 126 | as in -cp . Main
            plain      | 126 | try chmod +x
            ./bin      | 126 | is a directory
            """)
    void whatCannotStartSaysWhy(String name, int status, String cause) throws IOException {
        Files.createFile(root.resolve("plain"));
        Files.createFile(root.resolve("Main.class"));
        CannotStartException failure = failure(commands(new Program.Native(name, List.of())));
        assertThat(failure).hasMessageContaining(cause);
        assertThat(failure.status()).isEqualTo(status);
    }

    @Test
    void onlyADirectoryThatWasNotAskedForFallsBackToHome() throws CannotStartException {
        directory = root + "/absent";
        daemons.put("HOME", root.toString());
        assertThat(tool().forRank(1).directory()).isEqualTo(root.toString());
        assertThat(tool().notices()).singleElement().asString().contains("does not exist", "home directory");
        directoryAsked = true;
        assertThat(failure(tool()).status()).isEqualTo(2);
    }

    @Test
    void aJarRunsFromWhereItWasSentAndKeepsItsOwnMpi() throws Exception {
        executable("cache/app.jar");
        shipped.put(root + "/app.jar", root + "/cache/app.jar");
        jvmOptions = List.of("-Dk=v");
        assertThat(line(new Program.Jar("./app.jar", true), "-Xmx"))
                .isEqualTo("/jdk/java " + SHARE + " -Xbootclasspath/a:/jrun-api.jar -Dk=v -jar " + root
                        + "/cache/app.jar -Xmx");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Main -cp x                    | -cp .:JARS Main -cp x
            -cp lib Main                  | -cp lib:JARS Main
            --class-path=lib App.java     | --class-path=lib:JARS App.java
            --add-opens a/b=c -jar a.jar  | -Xbootclasspath/a:JARS --add-opens a/b=c -jar a.jar
            -p mods -m app/Main           | -Xbootclasspath/a:JARS -p mods:JARS -m app/Main
            """)
    void aJavaCommandGetsTheJars(String typed, String run) throws CannotStartException {
        assertThat(line(new Program.Java("java", List.of(), false), typed.split(" ")))
                .isEqualTo("/jdk/java " + SHARE + " " + run.replace("JARS", "/jrun-api.jar:/jrun-mpi.jar"));
    }

    @Test
    void theUsersOwnSizesAreLeftAlone() throws Exception {
        Program.MainClass main = new Program.MainClass("Main", List.of("lib"));
        Files.writeString(root.resolve("options"), "-XX:MaxRAMPercentage=10");
        for (String option : List.of("-Xmx1g", "@options")) {
            jvmOptions = List.of(option);
            assertThat(line(main)).contains("ActiveProcessorCount").doesNotContain("-Xmx3072m", "-Xms");
        }
        jvmOptions = List.of("-Xms4g");
        assertThat(line(main)).contains(" -Xmx4096m ").containsOnlyOnce("-Xms");
        Files.writeString(root.resolve("initial"), "-Xms5g");
        jvmOptions = List.of("-XX:VMOptionsFile=initial");
        assertThat(line(main)).contains(" -Xmx5120m ").doesNotContain("-Xms");
        jvmOptions = List.of("-Xmx1g");
        launchers.put("JAVA_TOOL_OPTIONS", "-XX:ActiveProcessorCount=9");
        assertThat(line(main)).doesNotContain("-XX:");
    }

    @Test
    void aScriptsJvmsGetTheOptionsThroughTheirVariable() throws CannotStartException {
        jvmOptions = List.of("-Dk=it's so");
        assertThat(tool().forRank(1).environment()).containsEntry("JDK_JAVA_OPTIONS", "'-Dk=it'\"'\"'s so'");
    }

    @Test
    void aBoundJvmHasItsOwnCores() throws CannotStartException {
        binding = cores(2);
        RankCommands commands = commands(new Program.MainClass("Main", List.of()));
        assertThat(commands.forRank(3).cpus()).contains("2-3");
        assertThat(commands.forRank(3).arguments()).contains("-XX:ActiveProcessorCount=2");
        assertThat(commands.notices()).contains("rank 3 is bound to socket 0, cores 2-3, CPUs 2-3");
        binding = cores(4);
        assertThat(failure(tool())).hasMessageStartingWith("cannot bind 2 ranks to 4 cores each");
    }

    @Test
    void aJvmsShareCountsTheRanksOfOtherJobs() throws CannotStartException {
        otherJobs = new OtherJobs(4, List.of(), List.of());
        assertThat(line(new Program.MainClass("Main", List.of()))).contains("-XX:ActiveProcessorCount=1 -Xmx1023m ");
    }

    @Test
    void aBoundJvmAvoidsTheCoresOfOtherJobsOrSharesThem() throws CannotStartException {
        binding = cores(2);
        otherJobs = new OtherJobs(2, List.of("0-1", "2-3"), List.of());
        RankCommands commands = commands(new Program.MainClass("Main", List.of()));

        assertThat(commands.forRank(1).cpus()).contains("4-5");
        assertThat(commands.forRank(1).arguments()).contains("-XX:ActiveProcessorCount=2", "-Xmx1536m");
        assertThat(commands.forRank(3).arguments()).contains("-XX:ActiveProcessorCount=1");
    }

    @Test
    void aJvmFitsTheAddressSpaceOfAPoolsClient() throws CannotStartException {
        limits = ProcessLimits.of(0, "Max address space " + (3L << 30) + " unlimited bytes");
        RankCommand command = commands(new Program.MainClass("Main", List.of())).forRank(1);

        assertThat(command.arguments()).contains("-Xmx1024m", "-XX:CompressedClassSpaceSize=64m");
        assertThat(command.environment()).containsEntry("MALLOC_ARENA_MAX", "2");
    }

    @Test
    void onlyTheNamedRanksWaitForADebugger() throws CannotStartException {
        debug = Optional.of(new JobSpec.Debug("2-3", List.of("n0", "ann@n1")));
        RankCommands commands = commands(new Program.MainClass("Main", List.of()));
        String agent = commands.forRank(3).arguments().get(1);
        String port = agent.substring(agent.lastIndexOf(':') + 1);
        assertThat(agent).contains("suspend=y", "address=127.0.0.1:");
        assertThat(commands.notices())
                .singleElement()
                .asString()
                .endsWith("-L " + port + ":127.0.0.1:" + port + " ann@n1");
        assertThat(commands.forRank(1).arguments()).noneMatch(word -> word.contains("jdwp"));
    }

    @Test
    void aJarsJvmGetsTheClassDataUnlessItsOptionsRuleThatOut() throws Exception {
        executable("app.jar");
        executable("rank.jsa");
        System.setProperty("jrun.archives", root.toString());
        try {
            assertThat(line(new Program.Jar("app.jar", false))).contains("-XX:SharedArchiveFile=" + root + "/rank.jsa");
            assertThat(line(new Program.Jar("app.jar", true))).doesNotContain("rank.jsa");
            jvmOptions = List.of("-Xshare:off");
            assertThat(line(new Program.Jar("app.jar", false))).doesNotContain("rank.jsa");
        } finally {
            System.clearProperty("jrun.archives");
        }
    }

    @Test
    void linesAreNotHeldBack() throws Exception {
        lineBuffered = true;
        executable("bin/stdbuf");
        assertThat(tool().forRank(1).arguments()).containsExactly(root + "/bin/stdbuf", "-oL", "--", "tool");
        assertThat(tool().forRank(1).environment()).containsEntry("PYTHONUNBUFFERED", "1");
    }

    private static Binding cores(int each) {
        Binding.Rule rule = new Binding.Mapped(Level.NODE, 1, Level.CORE, each, Optional.empty(), false);
        return new Binding(rule, Level.CORE, Optional.empty(), Optional.empty(), true);
    }

    private static CannotStartException failure(RankCommands commands) {
        return catchThrowableOfType(CannotStartException.class, () -> commands.forRank(1));
    }

    private String line(Program.Executable executable, String... arguments) throws CannotStartException {
        return String.join(" ", commands(executable, arguments).forRank(1).arguments());
    }

    private RankCommands tool() {
        return commands(new Program.Native("tool", List.of()));
    }

    private RankCommands commands(Program.Executable executable, String... arguments) {
        Program program = new Program(
                executable,
                List.of(arguments),
                jvmOptions,
                directory,
                directoryAsked,
                variables,
                inherited,
                Optional.empty(),
                Dialect.OMPI);
        JobSpec spec = new JobSpec(
                List.of("n0", "n1"),
                RankMap.of(0, 1, 0, 1),
                List.of(program),
                List.of(4),
                new JobSpec.Slots(4, List.of(2, 2), List.of()),
                binding,
                launchers,
                new JobSpec.Streams(0, 1, lineBuffered, false),
                shipments,
                Map.of(),
                false,
                debug);
        NodeContext node = new NodeContext(
                false,
                daemons,
                "/jdk/java",
                List.of("/jrun-api.jar", "/jrun-mpi.jar"),
                shipped,
                limits,
                Optional.empty());
        return new RankCommands(
                spec.shared(), spec.byHost(Map.of("n1", otherJobs)).get(1), node, () -> FACTS);
    }

    private void executable(String name) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        assertThat(Files.createFile(root.resolve(name)).toFile().setExecutable(true))
                .isTrue();
    }
}
