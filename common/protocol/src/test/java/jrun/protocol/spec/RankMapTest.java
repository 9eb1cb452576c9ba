package jrun.protocol.spec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import jrun.os.hardware.Ranges;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class RankMapTest {
    @Property
    void anyLayoutComesBack(
            @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 3) Integer> pattern,
            @ForAll @IntRange(min = 1, max = 60) int size) {
        int[] hosts = IntStream.range(0, size)
                .map(rank -> pattern.get(rank % pattern.size()))
                .toArray();
        RankMap map = RankMap.of(hosts);
        assertThat(IntStream.range(0, size).map(map::hostOf).toArray()).isEqualTo(hosts);
        for (int host : IntStream.rangeClosed(0, 4).toArray()) {
            assertThat(map.ranksOn(host))
                    .isEqualTo(IntStream.range(0, size)
                            .filter(rank -> hosts[rank] == host)
                            .toArray());
        }
    }

    @Test
    void aRepeatedUnevenPatternIsWrittenOnce() {
        int[] pattern = {0, 0, 1, 0, 2, 2, 2};
        RankMap map = RankMap.of(
                IntStream.range(0, 70_003).map(rank -> pattern[rank % 7]).toArray());
        assertThat(map.cycles().stream()
                        .mapToInt(cycle -> cycle.blocks().size())
                        .sum())
                .isLessThan(12);
    }

    @Property
    void cpuListsComeBack(@ForAll @Size(min = 1) Set<@IntRange(max = 70) Integer> numbers) {
        BitSet set = new BitSet();
        numbers.forEach(set::set);
        assertThat(Ranges.parse(Ranges.format(set))).isEqualTo(set);
    }
}
