package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Every option and setting that 0.1.0 offered is still accepted. */
class ReleasedOptionsTest {
    /** For those whose value is checked as soon as it is read. */
    private static final Map<String, String> VALUES =
            Map.of("display LIST", "map", "runtime-options|rtos LIST", "donotlaunch");

    @ParameterizedTest
    @CsvFileSource(resources = "options-0.1.0.txt")
    void anOptionsNamesTakeTheirValuesAndMeanTheSame(String synopsis) throws UsageException {
        List<String> parts = List.of(synopsis.split(" ", -1));
        List<List<Option>> meanings = new ArrayList<>();
        for (String name : parts.get(0).split("\\|", -1)) {
            for (String dashes : List.of("-", "--")) {
                List<String> words = new ArrayList<>(List.of(dashes + name));
                parts.stream().skip(1).forEach(label -> words.add(VALUES.getOrDefault(synopsis, "1")));
                words.add("program");

                Segment segment = WordReader.read(words, "").get(0);

                assertThat(segment.words()).as("after %s", words).containsExactly("program");
                meanings.add(
                        segment.options().values().stream().map(Value::option).toList());
            }
        }
        assertThat(meanings).containsOnly(meanings.get(0));
    }

    @ParameterizedTest
    @CsvFileSource(resources = "settings-0.1.0.csv")
    void aSettingComesFromAVariableOrAFile(String key, String variable, String text, @TempDir Path home)
            throws UsageException {
        Options typed = new Shell(home).run("--" + key + "=" + text + " true").options();
        Option option = typed.values().stream()
                .filter(Value::isTyped)
                .findFirst()
                .orElseThrow()
                .option();

        Shell withVariable = new Shell(home).export(variable + "=" + text);
        assertThat(withVariable.run("true").options().last(option).map(Value::text))
                .contains(text);

        Shell withFile = new Shell(home).write(".config/jrun/jrun.properties", key + "=" + text);
        assertThat(withFile.run("true").options().last(option).map(Value::text)).contains(text);
    }
}
