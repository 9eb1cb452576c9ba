package jrun.launcher.plan.allocation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostListTest {
    /** As {@code scontrol show hostnames} prints them. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a,b c,a            | a b c a
            n[08-11]           | n08 n09 n10 n11
            n[8-11]            | n8 n9 n10 n11
            n[001-3]           | n001 n002 n003
            n[1,03],m          | n1 n03 m
            n[1-2]-ib          | n1-ib n2-ib
            r[1-2]n[01-02]     | r1n01 r1n02 r2n01 r2n02
            a[1-2]b[1-2]c[1-2] | a1b1c1 a1b1c2 a2b1c1 a2b1c2 a1b2c1 a1b2c2 a2b2c1 a2b2c2
            """)
    void expands(String list, String names) {
        assertThat(String.join(" ", HostList.expand(list))).isEqualTo(names);
    }

    @ParameterizedTest
    @ValueSource(strings = {"n[3-1]", "n[1-", "n[]", "n[a]", "n[1,]", "n[0-2147483647]", "a[1-999]b[1-999]"})
    void refuses(String list) {
        assertThatIllegalArgumentException().isThrownBy(() -> HostList.expand(list));
    }

    @Test
    void counts() {
        assertThat(HostList.counts("2(x3),1")).containsExactly(2, 2, 2, 1);
        assertThatIllegalArgumentException().isThrownBy(() -> HostList.counts("2(x0)"));
        assertThatIllegalArgumentException().isThrownBy(() -> HostList.counts("2(x999999999)"));
    }

    @Property
    void aRangeKeepsItsLowBoundsWidth(
            @ForAll @IntRange(max = 1200) int low,
            @ForAll @IntRange(max = 30) int more,
            @ForAll @IntRange(min = 1, max = 5) int width) {
        String format = "%0" + width + "d";
        assertThat(HostList.expand("n[" + format.formatted(low) + "-" + (low + more) + "]"))
                .isEqualTo(IntStream.rangeClosed(low, low + more)
                        .mapToObj(number -> "n" + format.formatted(number))
                        .toList());
    }
}
