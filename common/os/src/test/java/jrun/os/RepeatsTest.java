package jrun.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RepeatsTest {
    @Test
    void aSignalThatComesAgainAtOnceCountsOnce() {
        assertThat(counted(0, 0, 6, 300, 301)).containsExactly(0, 300);
    }

    @Test
    void aStreamOfSignalsIsNotOneLongRepeat() {
        assertThat(counted(0, 15, 30, 45, 60)).containsExactly(0, 30, 60);
    }

    private static long[] counted(long... millis) {
        Repeats repeats = new Repeats();
        return LongStream.of(millis)
                .filter(time -> repeats.isNew(TimeUnit.MILLISECONDS.toNanos(time)))
                .toArray();
    }
}
