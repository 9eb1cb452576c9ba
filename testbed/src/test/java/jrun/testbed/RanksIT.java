package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a rank is started with: its variables, directory, arguments and signal dispositions. */
@SystemTest
class RanksIT {
    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM"})
    void ranksKnowTheirPlace(Way way, Testbed testbed) {
        way.stage(testbed)
                .ranks("", """
                        echo $(hostname) $JRUN_RANK/$JRUN_SIZE $JRUN_LOCAL_RANK/$JRUN_LOCAL_SIZE \\
                          $OMPI_COMM_WORLD_RANK/$OMPI_COMM_WORLD_SIZE \\
                          $OMPI_COMM_WORLD_LOCAL_RANK/$OMPI_COMM_WORLD_LOCAL_SIZE \\
                          $PMI_RANK/$PMI_SIZE $MPI_LOCALRANKID/$MPI_LOCALNRANKS""")
                .run()
                .assertSuccess()
                .assertLines("n1 0/3 0/2 0/3 0/2 0/3 0/2", "n1 1/3 1/2 1/3 1/2 1/3 1/2", "n2 2/3 0/1 2/3 0/1 2/3 0/1");
    }

    @Test
    void withNoHostsAnyNumberOfRanksRunsHere(Testbed testbed) {
        Result result =
                testbed.thisMachine().jrun("-np 100 printenv JRUN_RANK").run().assertSuccess();

        result.assertLines(IntStream.range(0, 100).mapToObj(Integer::toString).toArray(String[]::new));
    }

    @Test
    void forkStartsADaemonForEachHost(Testbed testbed) {
        Site site = testbed.thisMachine();
        Run job = site.jrun("--launcher fork -H a,b sh -c", "echo ready; until [ -e go ]; do sleep 0.05; done")
                .start()
                .awaitOut("ready", 2);

        assertThat(site.head().daemons()).hasSize(2);
        site.write("go", "");
        job.await().assertSuccess();
    }

    @ParameterizedTest(name = "{0} in {1}")
    @CsvSource({"ONE_HOST, C", "ONE_HOST, C.UTF-8", "SSH, C", "SSH, C.UTF-8", "SLURM, C"})
    void argumentsEnvironmentAndDirectoryArriveByteForByte(Way way, String locale, Testbed testbed) {
        Stage stage = way.stage(testbed);
        String show = stage.site().script("show", "printf '%s\\0' \"$@\" \"$ODD\" \"$PWD\" \"$LC_ALL\" | sha256sum");

        Result result =
                stage.shell("""
                        export ODD=$'caf\\xc3\\xa9 \\xff\\n$(false) "\\'\\\\'
                        mkdir $'d\\xc3\\xa9 j\\xc3\\xa0' && cd d*/
                        set -- '' ' ' "$ODD" '*' '~' '@file' '-np' '`false`' '; exit 9' '!!' '%s' $'\\t\\r\\x01'
                        "$SHOW" "$@" && $JRUN "$SHOW" "$@"
                        """).env("SHOW", show).env("LC_ALL", locale).run().assertSuccess();

        assertThat(result.lines())
                .hasSize(1 + Stage.RANKS)
                .containsOnly(result.lines().get(0));
    }

    @Test
    void variablesThatBashHeedsReachTheRanksAndLeaveJrunAlone(Testbed testbed) {
        testbed.thisMachine()
                .jrun("-np 1 printenv POSIXLY_CORRECT FUNCNEST RANDOM")
                .env("POSIXLY_CORRECT", "y")
                .env("FUNCNEST", "1")
                .env("RANDOM", "7")
                .run()
                .assertSuccess()
                .assertLines("y", "1", "7");
    }

    @Test
    void dashXSetsAndForwardsVariables(Testbed testbed) {
        testbed.cluster()
                .jrun("-H n1 -x FORWARDED -x SET=a=b -x EMPTY= sh -c", "echo \"$FORWARDED|$SET|${EMPTY-unset}\"")
                .env("FORWARDED", "two words")
                .env("SET", "overridden")
                .run()
                .assertSuccess()
                .assertLines("two words|a=b|");
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_HOST", "SSH", "POOL"})
    void exportedShellFunctionsSurvive(Way way, Testbed testbed) {
        way.stage(testbed)
                .shell("module() { echo \"loaded $1\"; }; export -f module; $JRUN bash -c 'module gcc'")
                .run()
                .assertSuccess()
                .assertLines("loaded gcc", "loaded gcc", "loaded gcc");
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_HOST", "SSH", "POOL"})
    void ranksInheritNothingOfTheJvmThatStartedThem(Way way, Testbed testbed) {
        Result result = way.stage(testbed)
                .jrun(
                        "grep -hzoE",
                        "Sig(Blk|Ign):.[0-9a-f]+|^(_JAVA_SR_SIGNUM|LC_ALL)=.*",
                        "/proc/self/status",
                        "/proc/self/environ")
                .run()
                .assertSuccess();

        // The bits above the 31 ordinary signals are the C library's own.
        assertThat(result.out().split("\0")).hasSize(2 * Stage.RANKS).allMatch(mask -> mask.matches("Sig.*[08]0{7}"));
    }
}
