package jrun.launcher.plan.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jrun.protocol.spec.Stream.STDERR;
import static jrun.protocol.spec.Stream.STDOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import jrun.launcher.cli.Shell;
import jrun.launcher.cli.UsageException;
import jrun.os.ProcessLimits;
import jrun.protocol.spec.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputFormatTest {
    @TempDir
    Path directory;

    private OutputFormat format;

    @Test
    void plainOutputIsNotEvenCopied() throws Exception {
        byte[] chunk = {1, 2};
        open("");
        assertThat(format.format(0, STDOUT, chunk)).isSameAs(chunk);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --tag-output                          | [1,2]<stderr>: x
            --output tag,merge                    | [1,2]<stdout>: x
            --output rank                         | [2]<stderr>: x
            -l                                    | [2] x
            -prepend-pattern %h/%p/%r%%:          | b/1/2%:x
            """)
    void tags(String options, String line) throws Exception {
        open(options);
        assertThat(write(2, STDERR, "x\nx\n")).isEqualTo(line + "\n" + line + "\n");
    }

    @Test
    void timestamps() throws Exception {
        Clock clock = Clock.fixed(Instant.parse("2026-03-05T04:03:02Z"), ZoneOffset.UTC);
        assertThat(OutputFormat.timestamps(clock).get()).isEqualTo("Thu Mar  5 04:03:02 2026");
        open("--timestamp-output --tag-output");
        assertThat(write(0, STDOUT, "x\n")).matches("\\[.{24}]\\[1,0]<stdout>: x\n");
    }

    @Test
    void aTagStandsOnlyAtTheStartOfALine() throws Exception {
        open("-l");
        assertThat(write(0, STDOUT, "a") + write(0, STDOUT, "b") + write(1, STDOUT, "c\n") + write(0, STDOUT, "d\n"))
                .isEqualTo("[0] ab\n[1] c\n[0] d\n");
    }

    @Property
    void howOneRanksOutputIsCutMakesNoDifference(
            @ForAll List<@Chars({'x', '\n', '\r'}) @StringLength(max = 5) String> chunks) {
        Tagger tagger = new Tagger();
        StringBuilder tagged = new StringBuilder();
        chunks.forEach(chunk ->
                tagged.append(new String(tagger.tag(0, new byte[] {'>'}, chunk.getBytes(UTF_8)), UTF_8)));
        assertThat(tagged).hasToString(String.join("", chunks).replaceAll("([^\n]*\n|[^\n]+)", ">$1"));
    }

    @Test
    void openMpisFilesAreACopyAndStartEmpty() throws Exception {
        new Shell(directory).write("50%/1/rank.007/stdout", "stale");
        open("--output-filename 50% --oversubscribe -np 300");
        for (int rank = 0; rank < 600; rank++) {
            assertThat(write(rank % 300, STDOUT, rank + "\n")).isEqualTo(rank + "\n");
        }
        format.close();
        assertThat(directory.resolve("50%/1/rank.007/stdout")).hasContent("7\n307\n");
        assertThat(directory.resolve("50%/1/rank.007/stderr")).isEmptyFile();
    }

    @Test
    void noCopyAndMerging() throws Exception {
        open("--output file=run:NOCOPY --merge-stderr-to-stdout");
        assertThat(write(1, STDOUT, "a\n") + write(1, STDERR, "b\n")).isEmpty();
        assertThat(directory.resolve("run.1.1.out")).hasContent("a\nb\n");
        assertThat(directory.resolve("run.1.1.err")).doesNotExist();
    }

    @Test
    void hydrasFilesReplaceTheConsoleAndMayBeShared() throws Exception {
        open("-l -outfile-pattern %h.log");
        assertThat(write(0, STDOUT, "a\n") + write(1, STDOUT, "b\n") + write(1, STDERR, "c\n"))
                .isEqualTo("[1] c\n");
        assertThat(directory.resolve("a.log")).hasContent("[0] a\n[1] b\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --tag-output                | [3,0]<stdout>: x
            -l                          | [3,0] x
            -prepend-pattern %%r%r:     | %r3,0:x
            -prepend-pattern %g.%r:     | 2.0:x
            --output-filename out       | x
            """)
    void aSpawnedJobIsNamedInItsTagsAndFiles(String options, String line) throws Exception {
        open(options);
        format = format.forSpawned(3, new Shell(directory).spec("-np 1 true")).makeFiles();

        assertThat(write(0, STDOUT, "x")).isEqualTo(line);
        assertThat(Files.exists(directory.resolve("out/3/rank.0/stdout"))).isEqualTo(options.contains("filename"));
    }

    @Test
    void faultsAreNamed() throws Exception {
        Shell shell = new Shell(directory).write("file", "");
        assertThat(shell.refusal("--output xml true")).contains("'xml' is not supported");
        assertThat(shell.refusal("-prepend-pattern %z true")).contains("the placeholders are");
        assertThatThrownBy(() -> open("--output-filename file"))
                .hasMessageStartingWith("cannot write 'file/1/rank.0/stdout'");
        open("-outfile-pattern /dev/full");
        assertThatThrownBy(() -> write(0, STDOUT, "x")).hasMessageStartingWith("cannot write '/dev/full': ");
    }

    private void open(String options) throws UsageException {
        Shell shell = new Shell(directory);
        String line = "-H a:2,b " + options + " true";
        format = OutputFormat.of(
                        shell.run(line).options(),
                        shell.spec(line),
                        shell.invocation(line).directory(),
                        ProcessLimits.INHERITED)
                .makeFiles();
    }

    private String write(int rank, Stream stream, String text) throws IOException {
        format.writeToFile(rank, stream, text.getBytes(UTF_8));
        return new String(format.format(rank, stream, text.getBytes(UTF_8)), UTF_8);
    }
}
