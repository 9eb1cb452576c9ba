package jrun.launcher.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import jrun.launcher.cli.Shell;
import jrun.launcher.cli.UsageException;
import jrun.os.hardware.NodeFacts;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Command lines that were written for Hydra, without one of the options that bring its rules. Hosts have four cores.
 */
class HydraAlternativeTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -genv A B -host a,b -n 3 true                      | a b a             |
            -l -machinefile bare -n 9 true                     | a b a b a b a b a |
            -genv A B -host a:8 -n 5 -bind-to core true        | a a a a a         |
            -env A B -host a,b true : true                     | a b               |
            -configfile programs                               | a a a b b b       |
            -genv A B -host a:2,b:2 -n 3 true                  | a a b             |
            -genv A B -machinefile bare -n 2 true              | a a               | on a, where Hydra would put it on b
            -l -machinefile bare true                          | a a a a b b b b   | 8 ranks, where Hydra would start 2
            -l -machinefile bare -n 2 --hydra-placement=false true | a a           |
            -l -machinefile bare -n 2 -x A=B true              | a a               |
            """)
    void oneThatOpenMpiWouldRefuseGetsHydrasRulesAndAnotherIsWarnedOf(
            String line, String hosts, @Nullable String warning) throws UsageException {
        Shell shell = new Shell(directory)
                .write("bare", "a\nb\n")
                .write("programs", "-host a -np 3 true\n-host b -np 3 true\n");
        Plan plan = shell.plan(line);
        List<NodeFacts> facts = Collections.nCopies(plan.hosts().size(), Shell.NODE);

        assertThat(shell.hosts(line)).isEqualTo(hosts);
        Optional<String> said = plan.warning(plan.jobSpec(facts), facts);
        if (warning == null) {
            assertThat(said).isEmpty();
        } else {
            assertThat(said).get().asString().contains(warning, "--hydra-placement");
        }
    }

    @Test
    void bindingWrapsRoundOnlyWhenItHasTo() throws UsageException {
        Shell shell = new Shell(directory);
        assertThat(shell.spec("-l -host a:8 -n 5 -bind-to core true").binding().rule())
                .hasFieldOrPropertyWithValue("overload", true);
        assertThat(shell.spec("-l -host a:8 -n 4 -bind-to core true").binding().rule())
                .hasFieldOrPropertyWithValue("overload", false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-host a,b -n 3", "-H a,b -n 3 -genv A B", "-host a,b -n 3 -l --mca btl self"})
    void oneThatMayBeOpenMpisIsStillRefused(String options) {
        assertThat(new Shell(directory).refusal(options + " true")).startsWith("too few slots");
    }
}
