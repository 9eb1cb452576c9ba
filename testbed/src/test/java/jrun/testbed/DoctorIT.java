package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code jrun --doctor}. */
@SystemTest
class DoctorIT {
    private static final String DOCTOR = "--doctor --connect-timeout 2s";

    @Test
    void aTimeLimitForJobsDoesNotEndIt(Testbed testbed) {
        Way.SSH
                .stage(testbed.cluster(Testbed.USUAL_CLUSTER))
                .jrun(DOCTOR + " --timeout 1ms")
                .run()
                .assertSuccess();
    }

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM"})
    @Alone
    void itShowsWhichAddressesReachTheLauncher(Way way, Testbed testbed) {
        Result result = way.stage(testbed.cluster(Testbed.USUAL_CLUSTER + " --network maze"))
                .jrun(DOCTOR)
                .run()
                .assertSuccess();

        assertThat(result.out())
                .contains("n1", "n2", System.getProperty("java.version"), "10.128.128.1", "10.128.128.2")
                .contains("10.0.251.53", "10.0.0.4", "10.2.251.14", "10.128.0.4", "203.0.113.38", "timed out")
                .containsIgnoringCase("login")
                .containsIgnoringCase("open files")
                .containsIgnoringCase("directory")
                .containsPattern("\\d ms");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"one-way, --oob-tunnel", "nat, --oob-advertise"})
    @Alone
    void itFailsAndNamesTheOptionWhenNoJobCouldRun(String network, String option, Testbed testbed) {
        Result result = testbed.cluster(Testbed.USUAL_CLUSTER + " --network " + network)
                .jrun(DOCTOR + " -H n1,n2")
                .run();

        assertThat(result.status()).isNotZero();
        assertThat(result.out()).contains(option);
    }

    @Test
    @Alone
    void itNoticesNodesThatCannotReachOneAnother(Testbed testbed) {
        Result result = testbed.cluster(Testbed.USUAL_CLUSTER + " --network islands")
                .jrun(DOCTOR + " -H n1,n2,n3")
                .run();

        assertThat(result.assertStatus(0).out()).containsPattern("n1.*n2.*timed out");
    }

    @Test
    @Alone
    void oneBadHostDoesNotHideTheOthersAndJsonSaysTheSame(Testbed testbed) throws IOException {
        Result result = testbed.cluster().jrun(DOCTOR + " --json -H n1,n99").run();

        assertThat(result.status()).isNotZero();
        assertThat(String.join("\n", stringsOfOneJsonObject(result.out())))
                .contains("n1", "10.128.128.1", System.getProperty("java.version"), "n99", "unknown host");
    }

    @Test
    void itLooksForTheDirectoryThatWasAskedFor(Testbed testbed) {
        Result result = testbed.cluster()
                .shell("mkdir /tmp/own && trap 'rmdir /tmp/own' EXIT && jrun --doctor --wdir /tmp/own -H head,n1")
                .run();

        assertThat(result.assertFailure(2, "n1: the working directory /tmp/own").out())
                .containsPattern("head +ok .* visible")
                .containsPattern("n1 +no working directory .* missing")
                .contains("directory: /tmp/own", "A job cannot run");
    }

    @Test
    @Alone
    void itFindsAHostWhoseDaemonStartsButWhoseRanksCannot(Testbed testbed) {
        Site site = testbed.privateCluster(Testbed.USUAL_CLUSTER);
        site.shell("mount --bind /bin/false /bin/sh").on(site.host("n2")).run().assertSuccess();

        Result result = site.jrun("--doctor -H n1,n2").run();

        assertThat(result.assertFailure(1, "rank 1 on n2").out())
                .containsPattern("n1 +ok ")
                .containsPattern("n2 +cannot run a rank ")
                .contains("A job cannot run");
    }

    private static List<String> stringsOfOneJsonObject(String json) throws IOException {
        List<String> strings = new ArrayList<>();
        try (JsonParser parser = new JsonFactory().createParser(json)) {
            assertThat(parser.nextToken()).isEqualTo(JsonToken.START_OBJECT);
            while (!parser.getParsingContext().inRoot()) {
                if (parser.nextToken() == JsonToken.VALUE_STRING) {
                    strings.add(parser.getText());
                }
            }
            assertThat(parser.nextToken()).isNull();
        }
        return strings;
    }
}
