package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import jrun.launcher.text.Text;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTest {
    private static final Shell NOWHERE = new Shell(Path.of("/nonexistent"));

    private Shell shell;

    @BeforeEach
    void open(@TempDir Path directory) {
        shell = new Shell(directory);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-n 3", "-np 3", "--n 3", "--np 3", "-c 3", "--np=3", "-np=3", "-NP 3", "-n 1 -np 3"})
    void aCountHasManySpellings(String count) throws UsageException {
        assertThat(shell.spec(count + " true").ranks().size()).isEqualTo(3);
    }

    @Test
    void optionsEndAtTheFirstOtherWord() throws UsageException {
        assertThat(words("-np 2 prog -np 3 --help @file -- -x '' -Dk=v"))
                .containsExactly(List.of("prog", "-np", "3", "--help", "@file", "--", "-x", "", "-Dk=v"));
    }

    @Test
    void aColonSeparatesProgramsUnlessTheOptionsEndedWithTwoDashes() throws UsageException {
        assertThat(words("-np 1 a 1 : -np 1 -- -b : c")).containsExactly(List.of("a", "1"), List.of("-b", ":", "c"));
    }

    @Test
    void aValueMayLookLikeAnOptionOrAColon() throws UsageException {
        assertThat(shell.spec("-x A=1 --mca btl -x -genv B : -env C=d=e -x D=--np=2 -x 'E=${sys:user.dir}' true")
                        .programs()
                        .get(0)
                        .variables())
                .containsEntry("OMPI_MCA_btl", "-x")
                .containsEntry("B", ":")
                .containsEntry("C", "d=e")
                .containsEntry("D", "--np=2")
                .containsEntry("E", "${sys:user.dir}");
    }

    @Test
    void namesAreNeitherClusteredNorCutShortNorReadFromAFile(@TempDir Path directory) throws Exception {
        assertThat(shell.refusal("-qv true")).startsWith("unknown option '-qv'");
        assertThat(shell.refusal("--tag-out true")).startsWith("unknown option '--tag-out'");
        String file = "@" + Files.writeString(directory.resolve("options"), "-np 2 true");
        assertThat(words(file)).containsExactly(List.of(file));
    }

    @Test
    void threadsMayParseAtOnce() throws Exception {
        List<Callable<Integer>> parses = IntStream.rangeClosed(1, 400)
                .<Callable<Integer>>mapToObj(radix ->
                        () -> NOWHERE.settings("-x A=1 --radix " + radix).radix() - radix)
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            for (Future<Integer> difference : threads.invokeAll(parses)) {
                assertThat(difference.get()).isZero();
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aFlagCanBeTurnedOffAgain() throws UsageException {
        assertThat(shell.settings("--keep-going -np 1 --keep-going=no").keepGoing())
                .isFalse();
    }

    @Test
    void theJobsOptionsMayStandAloneBeforeAColon() throws UsageException {
        assertThat(words("-genv A 1 : -n 1 a")).containsExactly(List.of("a"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                              | no program to run
            -np 2                           | no program to run
            -np                             | -np must be followed by N
            --mca btl                       | --mca must be followed by NAME VALUE
            -np -1 true                     | -np '-1': expected a whole number
            -np two true                    | -np 'two': expected a whole number
            -np 99999999999 true            | expected a whole number
            -np 2000000000 true             | more than the 4194304
            -n2 true                        | did you mean -n 2?
            --hostfle f true                | unknown option '--hostfle'; did you mean --hostfile?
            --oversub true                  | did you mean --oversubscribe?
            --frobnicate true               | unknown option '--frobnicate'; see jrun --help
            --oob-everything true           | these begin alike: --oob-
            - true                          | unknown option '-'
            -Xmx2g a.jar                    | write -J-Xmx2g
            -JXmx2g true                    | with its dash
            --xterm 0 true                  | --xterm is not supported
            -membind local true             | -membind is not supported
            --mca orte_launch_agent x true  | --mca orte_launch_agent is not supported
            --keep-going=maybe true         | --keep-going 'maybe': expected true or false
            --ps a b                        | take at most one job
            --stacks --json                 | goes with neither
            --pool -np 2                    | -np concerns a job
            --json true                     | --json goes with --doctor
            -np 1 a :                       | ':' must stand between two programs
            -np 1 a : -np 2                 | -np is followed by no program
            -np 1 a : b                     | needs its own -np
            -np 1 --bind-to core a : -np 1 --bind-to none b | holds for the whole job
            -x =1 true                      | a variable needs a name
            --stdin 2 -np 2 true            | the job has ranks 0 to 1
            --debug-ranks 1 -np 2 true      | rank 1 runs 'true', which is not Java
            --debug-ranks 2 -np 2 java      | the job has ranks 0 to 1
            --stdin most true               | expected a rank, all or none
            --display maps true             | did you mean map?
            --runtime-options xyz true      | supports only
            """)
    void badInputIsRefusedWithItsCause(String line, String cause) {
        UsageException failure = shell.failure(line);
        assertThat(failure).hasMessageContaining(cause);
        assertThat(failure.status()).isEqualTo(2);
    }

    @Test
    void flagsWithoutAMeaningHereAreAccepted() throws UsageException {
        assertThat(words("--allow-run-as-root --noprefix -q -demux select -disable-x true"))
                .containsExactly(List.of("true"));
    }

    @Test
    void aJobToLookIntoMayStandAmongTheOptions() throws UsageException {
        assertThat(Command.parse(shell.invocation("--ps 7 --json"))).isEqualTo(new Command.Ps(Optional.of("7"), true));
        assertThat(Command.parse(shell.invocation("--stacks"))).isEqualTo(new Command.Stacks(Optional.empty()));
    }

    @Test
    void helpFitsOnTwoScreens() throws UsageException {
        Command.Print help = (Command.Print) Command.parse(shell.invocation("-np 2 --help"));
        assertThat(help.text().lines()).hasSizeLessThanOrEqualTo(48).allMatch(line -> line.length() < 80);
        assertThat(help.text())
                .contains("--oob-include", "--doctor", "--map-by", " -np N")
                .doesNotContain(" -ps");
    }

    @Test
    void brokenSettingsDoNotHideTheHelpOrTheVersion() throws UsageException {
        shell.export("JRUN_OPT_RADIX=x");
        assertThat(((Command.Print) Command.parse(shell.invocation("-V"))).text())
                .contains("jrun ", "Java ");
        assertThat(Command.parse(shell.invocation("--print-classpath"))).isInstanceOf(Command.PrintClasspath.class);
    }

    @Test
    void anAppfileHasAProgramOnEachLine() throws UsageException {
        shell.write("apps", "# two\r\n-genv G 1\r\n\r\n-n 1 a '$X y' # first\r\n-n 2 -x V=own b c#d\r\n");
        String line = "-H n1:2,n2 -x V=common --app apps";
        assertThat(words(line)).containsExactly(List.of("a", "'$X", "y'"), List.of("b", "c#d"));
        assertThat(shell.hosts(line)).isEqualTo("n1 n1 n2");
        assertThat(shell.spec(line).programs())
                .extracting(program -> program.variables().toString())
                .containsExactly("{G=1, V=common}", "{G=1, V=own}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -n 1 a\\n-n x b     | apps:2: -n 'x': expected a whole number
            \\n--bogus a        | apps:2: unknown option '--bogus'
            --app apps          | apps:1: an appfile cannot name another
            -n 1 a\\n-n 2       | apps:2: -n is followed by no program
            ` # nothing`        | the file names no program
            """)
    void anAppfilesFaultsNameTheLine(String content, String cause) {
        assertThat(shell.write("apps", content.replace("\\n", "\n")).refusal("--app apps"))
                .contains(cause);
    }

    @Test
    void anAppfileExcludesAProgramOnTheCommandLine() {
        assertThat(shell.write("apps", "a").refusal("--app apps b")).contains("the command line cannot name one");
    }

    @Test
    void theManualNamesEverySpelling() throws IOException {
        String manual = Files.readString(Path.of("../docs/usage.md")) + Files.readString(Path.of("../docs/mpirun.md"));
        List<String> names = new ArrayList<>();
        List.of(Option.values()).forEach(option -> names.addAll(option.names()));
        Refusals.ADVICE.keySet().forEach(key -> names.addAll(Text.words(key)));
        assertThat(names).doesNotHaveDuplicates();
        assertThat(names.stream().filter(name -> !manual.matches("(?s).*`--?" + name + "[ `A-Z=].*")))
                .isEmpty();
    }

    @Property(tries = 200)
    void argumentsAfterTheProgramArriveUntouched(@ForAll List<String> arguments) throws UsageException {
        List<String> words = new ArrayList<>(List.of("-np", "2", "--", "program"));
        words.addAll(arguments);
        Command.Run run = (Command.Run) Command.parse(NOWHERE.invocation(words));
        assertThat(run.segments().get(0).words()).isEqualTo(words.subList(3, words.size()));
    }

    @Property(tries = 1500)
    void anyCommandLineIsPlannedOrRefused(@ForAll("commandLines") List<String> words) {
        try {
            assertThat(NOWHERE.spec(String.join(" ", words) + " true").ranks().size())
                    .isPositive();
        } catch (UsageException e) {
            assertThat(e.getMessage()).isNotBlank().doesNotContain("null", "Exception");
        }
    }

    @Provide
    Arbitrary<List<String>> commandLines() {
        List<Option> options = new ArrayList<>(List.of(Option.values()));
        options.removeAll(List.of(
                Option.IGNORED,
                Option.HELP,
                Option.VERSION,
                Option.PRINT_CLASSPATH,
                Option.DOCTOR,
                Option.POOL,
                Option.PS,
                Option.STACKS));
        Arbitrary<String> values = Arbitraries.of(Text.words("""
                '' 0 1 3 -1 = a=b , : -- n1:2,n2 n1:0 [ core node seq socket:span ppr:1:socket slot:PE=2 hwthread:2 \
                all none 0-1 %"""));
        return Arbitraries.of(options)
                .flatMap(option -> values.list()
                        .ofSize(option.labels().size())
                        .map(chosen -> "-" + option.names().get(0) + " " + String.join(" ", chosen)))
                .injectNull(0.1)
                .map(option -> option == null ? "-np 2 true :" : option)
                .list()
                .ofMaxSize(4);
    }

    private List<List<String>> words(String line) throws UsageException {
        return shell.run(line).segments().stream().map(Segment::words).toList();
    }
}
