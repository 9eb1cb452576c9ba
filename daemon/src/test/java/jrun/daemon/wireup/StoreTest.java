package jrun.daemon.wireup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.BitSet;
import jrun.protocol.ProcessId;
import jrun.rml.Rml;
import org.junit.jupiter.api.Test;

class StoreTest {
    /** What MPICH puts for each rank. */
    private static final byte[] CARD = new byte[840];

    @Test
    void itHoldsTheWireUpOfAQuarterOfAMillionRanksAndNoEndlessOne() {
        Store all = new Store();
        long gathered = 0;
        int rank = 0;
        for (; rank < 250_000; rank++) {
            gathered += publish(rank, all);
        }
        assertThat(gathered).isLessThan(Rml.MAX_GATHERED_BYTES);
        assertThat(all.isOverLimit()).isFalse();
        assertThat(all.get(new ProcessId(1, Store.WHOLE_JOB), "P249999-businesscard", false))
                .isPresent();
        for (; rank < 300_000; rank++) {
            publish(rank, all);
        }
        assertThat(all.isOverLimit()).isTrue();
    }

    private static int publish(int rank, Store to) {
        Store node = new Store();
        node.put(new ProcessId(1, Store.WHOLE_JOB), "P" + rank + "-businesscard", CARD);
        ByteArrayOutputStream entries = new ByteArrayOutputStream();
        node.export(0, new BitSet(), true, entries);
        to.publish(entries.toByteArray());
        return entries.size();
    }
}
