package jrun.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressTest {
    @Property
    void aLineIsFoundWhateverAnRcFileLeftBeforeIt(
            @ForAll Progress.Kind kind, @ForAll String text, @ForAll String left) {
        Progress said = new Progress(kind, text.replace('\n', ' '));
        List<Object> heard = sort(left + new Progress(kind, text).toLine());

        assertThat(heard).isEqualTo(left.isEmpty() ? List.of(said) : List.of(left, said));
    }

    @Property
    void anyOtherLineIsOrdinaryOutput(@ForAll String line) {
        assertThat(sort(line)).containsExactly(line);
    }

    @ParameterizedTest
    @ValueSource(strings = {"@jrun:", "@jrun:java", "@jrun:javac 17", "@jrun:LOGIN n1", "jrun:login n1"})
    void aNearMissIsOrdinaryOutput(String line) {
        assertThat(sort(line)).containsExactly(line);
    }

    @Test
    void textCannotForgeAnotherLine() {
        String line = new Progress(Progress.Kind.TRACE, "x\n@jrun:failed forged").toLine();

        assertThat(sort(line)).containsExactly(new Progress(Progress.Kind.TRACE, "x @jrun:failed forged"));
    }

    private static List<Object> sort(String line) {
        List<Object> heard = new ArrayList<>();
        Progress.sort(line, heard::add, heard::add);
        return heard;
    }
}
