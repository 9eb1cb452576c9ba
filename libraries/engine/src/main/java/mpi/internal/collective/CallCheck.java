package mpi.internal.collective;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import mpi.internal.Failure;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;

/** {@code --mpi-check}: before a collective call, the ranks make sure that it is the same one for all of them. */
final class CallCheck {
    /** A rank's number and then its call, in words. */
    private static final int ENTRY_BYTES = 124;

    /** Its operands are two entries: the lowest rank's, and the first that differs from that, or the same again. */
    private static final Reduction FIRST_DIFFERENCE = new Reduction() {
        @Override
        public long unitBytes() {
            return 2 * ENTRY_BYTES;
        }

        @Override
        public boolean isCommutative() {
            return false;
        }

        @Override
        public void apply(Region left, Region right, Region result) {
            Region first = entry(left, 0);
            Region other = Stream.of(entry(left, 1), entry(right, 0), entry(right, 1))
                    .filter(each -> !callIn(each).equals(callIn(first)))
                    .findFirst()
                    .orElse(first)
                    .copy();
            first.copy().copyTo(entry(result, 0));
            other.copyTo(entry(result, 1));
        }
    };

    private CallCheck() {}

    /** If any two differ, all ranks fail with the same words. */
    static void same(Exchange exchange, String call) {
        byte[] own = Arrays.copyOf((exchange.rank() + " " + call).getBytes(UTF_8), ENTRY_BYTES);
        Region pair = Region.allocate(2 * ENTRY_BYTES);
        Region.wrap(own).copyTo(entry(pair, 0));
        Region.wrap(own).copyTo(entry(pair, 1));
        Reduce.allReduce(exchange, pair, pair, FIRST_DIFFERENCE);
        exchange.require(() -> callIn(entry(pair, 0)).equals(callIn(entry(pair, 1)))
                ? null
                : mismatch(exchange, describe(entry(pair, 0)) + ", but " + describe(entry(pair, 1))));
    }

    /** For a call in which each pair of ranks has a size of its own. Here only the rank that receives fails. */
    static void sizes(Exchange exchange, String call, IntFunction<Region> sentTo, IntFunction<Region> receivedFrom) {
        Region[] sent = new Region[exchange.size()];
        Region[] told = new Region[exchange.size()];
        for (int rank = 0; rank < sent.length; rank++) {
            sent[rank] = Region.wrap(new long[] {sentTo.apply(rank).size()});
            told[rank] = Region.allocate(Long.BYTES);
        }
        AllToAll.allToAll(exchange, sent, told);
        exchange.require(() -> {
            for (int rank = 0; rank < told.length; rank++) {
                long expected = receivedFrom.apply(rank).size();
                if (told[rank].toLongs()[0] != expected) {
                    return mismatch(
                            exchange,
                            "rank " + rank + " calls " + call + " with "
                                    + told[rank].toLongs()[0]
                                    + " bytes for rank " + exchange.rank() + ", but rank " + exchange.rank()
                                    + " calls it with "
                                    + expected + " bytes from rank " + rank);
                }
            }
            return null;
        });
    }

    private static Failure mismatch(Exchange exchange, String how) {
        String name = exchange.context().name();
        return new Failure(
                Failure.Kind.MISMATCH,
                "the collectives on " + (name.isEmpty() ? "an unnamed communicator" : name) + " disagree: " + how);
    }

    private static Region entry(Region pair, int index) {
        return pair.slice((long) index * ENTRY_BYTES, ENTRY_BYTES);
    }

    private static String callIn(Region entry) {
        String text = new String(entry.toBytes(), UTF_8).trim();
        return text.substring(text.indexOf(' '));
    }

    private static String describe(Region entry) {
        return "rank " + new String(entry.toBytes(), UTF_8).trim().replaceFirst(" ", " calls ");
    }
}
