package jrun.launcher.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jrun.launcher.text.JsonWords;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Scripts rely on the manual's names, so a rename in the code must not pass unseen. */
class JsonWordsTest {
    @ParameterizedTest
    @CsvSource({
        "troubleshooting, jrun.launcher.client.doctor.Findings",
        "troubleshooting, jrun.launcher.client.doctor.Findings$HostFindings",
        "troubleshooting, jrun.launcher.client.doctor.Findings$NodeLink",
        "troubleshooting, jrun.launcher.client.doctor.Findings$Reach",
        "inspect, jrun.launcher.control.Activity",
        "inspect, jrun.launcher.client.inspect.RankRow"
    })
    void everyFieldIsInTheManual(String page, Class<?> type) throws IOException {
        String text = manual(page);

        assertThat(type.getRecordComponents())
                .isNotEmpty()
                .allSatisfy(field -> assertThat(text).contains("`" + field.getName() + "`"));
    }

    @ParameterizedTest
    @CsvSource({
        "troubleshooting, jrun.start.StartMethod",
        "troubleshooting, jrun.launcher.cluster.DaemonStatus$Stage",
        "troubleshooting, jrun.net.Attempt$Outcome",
        "inspect, jrun.protocol.RankStatus$State",
        "inspect, jrun.protocol.RankExit$Manner"
    })
    void everyValueIsInTheManual(String page, Class<? extends Enum<?>> type) throws IOException {
        String text = manual(page);

        assertThat(type.getEnumConstants())
                .isNotEmpty()
                .allSatisfy(value -> assertThat(text).contains("`" + JsonWords.of(value) + "`"));
    }

    private static String manual(String page) throws IOException {
        return Files.readString(Path.of("../docs", page + ".md"));
    }
}
