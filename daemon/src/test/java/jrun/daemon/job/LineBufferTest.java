package jrun.daemon.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class LineBufferTest {
    @Property
    void givesEachLineAsSoonAsItIsWholeAndLosesNothing(@ForAll("pieces") List<String> pieces) {
        LineBuffer buffer = new LineBuffer();
        StringBuilder in = new StringBuilder();
        StringBuilder out = new StringBuilder();
        for (String piece : pieces) {
            in.append(piece);
            out.append(new String(buffer.add(piece.getBytes(UTF_8)), UTF_8));

            assertThat(out).hasToString(in.substring(0, in.lastIndexOf("\n") + 1));
            assertThat(buffer.isEmpty()).isEqualTo(in.length() == out.length());
        }

        assertThat(out + new String(buffer.flush(), UTF_8)).isEqualTo(in.toString());
        assertThat(buffer.flush()).isEmpty();
    }

    @Test
    void letsAPartialLineGoAtItsLimitAndNoSooner() {
        LineBuffer buffer = new LineBuffer();

        assertThat(buffer.add(new byte[LineBuffer.MAX_PARTIAL_BYTES - 1])).isEmpty();
        assertThat(buffer.add(new byte[1])).hasSize(LineBuffer.MAX_PARTIAL_BYTES);
        assertThat(buffer.isEmpty()).isTrue();
    }

    @Provide
    Arbitrary<List<String>> pieces() {
        return Arbitraries.strings()
                .withChars("ab\r\n\0")
                .ofMinLength(1)
                .ofMaxLength(12)
                .list()
                .ofMaxSize(20);
    }
}
