package jrun.launcher.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static jrun.launcher.cli.TextFile.Comments.HASH;
import static jrun.launcher.cli.TextFile.Comments.HASH_AND_C;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.util.List;
import jrun.launcher.cli.TextFile.Line;
import jrun.os.OsText;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void everyEncodingAndLineEndingReadsAlike(String encoding) throws UsageException {
        for (String mark : List.of("", "\uFEFF")) {
            for (String end : List.of("\n", "\r\n", "\r")) {
                String text = mark + "n1\u00A0caf\u00E9" + end + end + "\tn2 " + end + "\u001A";
                assertThat(TextFile.lines("f", text.getBytes(Charset.forName(encoding)), HASH))
                        .containsExactly(new Line("f", 1, "n1 caf\u00E9"), new Line("f", 3, "n2"));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void theShortestFilesOpen(String encoding) throws UsageException {
        Charset charset = Charset.forName(encoding);
        assertThat(TextFile.lines("f", "".getBytes(charset), HASH)).isEmpty();
        assertThat(TextFile.lines("f", "\uFEFF".getBytes(charset), HASH)).isEmpty();
        assertThat(TextFile.lines("f", "a".getBytes(charset), HASH)).containsExactly(new Line("f", 1, "a"));
    }

    @Test
    void aCommentMayBeInAnOldEncoding() throws UsageException {
        assertThat(TextFile.lines("f", "# caf\u00E9\nn1 # \u00FC\n".getBytes(ISO_8859_1), HASH))
                .containsExactly(new Line("f", 2, "n1"));
    }

    @Test
    void aNameInAnOldEncodingKeepsItsBytes() throws UsageException {
        byte[] name = "caf\u00E9.jar".getBytes(ISO_8859_1);
        assertThat(OsText.encode(TextFile.lines("f", name, HASH).get(0).text())).isEqualTo(name);
    }

    @Test
    void commentsKeepTheLineNumbers() throws UsageException {
        byte[] text = "/* a\nb */ n1#x\n// c\nn2 /* d */ slot=0:* // e".getBytes(UTF_8);
        assertThat(TextFile.lines("f", text, HASH_AND_C))
                .containsExactly(new Line("f", 2, "n1"), new Line("f", 4, "n2  slot=0:*"));
    }

    @Test
    void faultsAreNamed() {
        assertThatThrownBy(() -> TextFile.lines("f", "n1\n/* n2".getBytes(UTF_8), HASH_AND_C))
                .hasMessage("f:2: this /* comment is never closed");
        assertThatThrownBy(() -> TextFile.lines("f", "\177ELF\0".getBytes(UTF_8), HASH))
                .hasMessageContaining("not a text file");
        assertThatThrownBy(() -> TextFile.lines("f", new byte[] {0, 0, 1, 0}, HASH))
                .hasMessageContaining("not a text file");
        assertThatThrownBy(() -> TextFile.read("hostfile", "absent", "/", HASH))
                .hasMessage("cannot read hostfile 'absent': no such file");
        assertThatThrownBy(() -> TextFile.read("hostfile", "/", "/", HASH)).hasMessageEndingWith("is a directory");
    }

    @Property
    void anyBytesAreReadOrRefused(@ForAll byte[] bytes) {
        try {
            assertThat(TextFile.lines("f", bytes, HASH_AND_C))
                    .noneMatch(line -> line.text().isBlank() || line.text().contains("\n"));
        } catch (UsageException e) {
            assertThat(e).hasMessageStartingWith("f:");
        }
    }

    @Property
    void anySettingsAreReadOrRefused(
            @ForAll @Chars({'r', 'a', 'u', '0', '=', ':', ' ', '\n', '\\', '"', '#'}) @StringLength(max = 20)
                    String rest) {
        try {
            assertThat(Defaults.properties(TextFile.lines("f", ("java" + rest).getBytes(UTF_8), HASH)))
                    .allMatch(value ->
                            value.option() == Option.JAVA && !value.text().isEmpty());
        } catch (UsageException e) {
            assertThat(e).hasMessageStartingWith("f:");
        }
    }
}
