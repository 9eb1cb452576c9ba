package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Result;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --trace}, and the flags of other launchers that stand for it. */
@SystemTest
class TraceIT {
    @Test
    void everyProcessTellsWhatItDoes(Testbed testbed) {
        Result result = testbed.cluster()
                .jrun("--trace all --radix 1 -H n1,n2 hostname")
                .run()
                .assertStatus(0)
                .assertLines("n1", "n2");

        assertThat(result.err())
                .containsPattern("\\d\\d:\\d\\d:\\d\\d\\.\\d{3}")
                .containsPattern("launcher.*eth0.*10\\.128\\.0\\.4")
                .containsPattern("launcher.*\\blo\\b.*loopback")
                .containsPattern("n2.*10\\.128\\.0\\.4:\\d+.*connected")
                .containsPattern("n2.*10\\.128\\.128\\.1:\\d+.*connected")
                .containsPattern("(?i)n1.*handshake")
                .containsPattern("n1.*rml.*tag");
    }

    @Test
    void aDaemonThatNeverConnectsIsHeardToo(Testbed testbed) {
        Result result = testbed.cluster(Testbed.USUAL_CLUSTER + " --network refusing")
                .jrun("--trace oob -H n1 true")
                .run()
                .assertStatus(125);

        assertThat(result.err()).containsPattern("\\d\\d:\\d\\d:\\d\\d.*n1.*10\\.128\\.0\\.4:\\d+.*refused");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "--mca oob_base_verbose 10, oob, rml",
        "-mca rml_base_verbose 10, rml, oob",
        "--mca plm_base_verbose 5, launch, rml",
        "--debug-daemons, launch, rml"
    })
    void familiarFlagsTurnOnTheMatchingTrace(String flag, String traced, String silent, Testbed testbed) {
        Result result = testbed.thisMachine()
                .jrun(flag + " --launcher fork -H a true")
                .run()
                .assertStatus(0)
                .assertLines();

        assertThat(result.err()).containsPattern(topic(traced)).doesNotContainPattern(topic(silent));
    }

    private static String topic(String name) {
        return "\\d\\d\\.\\d{3}\\W+\\S+\\W+" + name + "\\b";
    }
}
