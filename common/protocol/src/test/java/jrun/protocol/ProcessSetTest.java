package jrun.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessSetTest {
    @Test
    void aSetHasOneFormWhateverTheOrderOfItsMembers() {
        ProcessSet set = ProcessSet.of(List.of(
                new ProcessId(10, 0),
                new ProcessId(2, 5),
                new ProcessId(2, 1),
                new ProcessId(2, 0),
                new ProcessId(2, 1)));

        assertThat(set).hasToString("2:0-1,5 10:0");
        assertThat(set.ranksOf(2).stream()).containsExactly(0, 1, 5);
        assertThat(set.ranksOf(3).stream()).isEmpty();
    }

    /** Or a fence that lists all of a job would not meet one over the whole job. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 100})
    void aWholeJobIsTheSameAsAllOfItsRanks(int size) {
        List<ProcessId> all = IntStream.range(0, size)
                .mapToObj(rank -> new ProcessId(7, rank))
                .toList();

        assertThat(ProcessSet.wholeJob(7, size)).isEqualTo(ProcessSet.of(all));
    }
}
