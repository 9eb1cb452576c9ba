package mpi.internal.collective;

import java.util.Arrays;
import mpi.internal.Failure;
import mpi.internal.data.Region;

/**
 * Blocking collectives of byte arrays whose lengths only their senders know, which is how objects travel. Each sends
 * the lengths first. Roots and blocks are as in {@link Collectives}.
 */
public final class Parcels {
    private Parcels() {}

    /** A rank that gets nothing, on an intercommunicator, gets an empty array. */
    public static byte[] bcast(Immediate calls, byte[] own, int root) {
        Collectives.announce(calls, "bcast of objects");
        long[] length = {own.length};
        calls.run(exchange -> Collectives.bcast(exchange, Region.wrap(length), root));
        byte[] data = calls.context().isRoot(root) ? own : withLength(length[0]);
        calls.run(exchange -> Collectives.bcast(exchange, Region.wrap(data), root));
        return data;
    }

    public static byte[][] gather(Immediate calls, byte[] own, int root) {
        Collectives.announce(calls, "gather of objects");
        long[] lengths = new long[calls.context().isRoot(root) ? calls.context().size() : 0];
        calls.run(exchange -> Collectives.gather(exchange, lengthOf(own), each(lengths), root));
        byte[][] all = withLengths(lengths);
        calls.run(exchange -> Collectives.gatherv(exchange, Region.wrap(own), regions(all), root));
        return all;
    }

    public static byte[] scatter(Immediate calls, byte[][] all, int root) {
        Collectives.announce(calls, "scatter of objects");
        long[] length = new long[1];
        calls.run(exchange -> Collectives.scatter(exchange, each(lengthsOf(all)), Region.wrap(length), root));
        byte[] own = withLength(length[0]);
        calls.run(exchange -> Collectives.scatterv(exchange, regions(all), Region.wrap(own), root));
        return own;
    }

    public static byte[][] allGather(Immediate calls, byte[] own) {
        Collectives.announce(calls, "allGather of objects");
        long[] lengths = new long[calls.context().size()];
        calls.run(exchange -> Collectives.allGather(exchange, lengthOf(own), each(lengths)));
        byte[][] all = withLengths(lengths);
        calls.run(exchange -> Collectives.allGather(exchange, Region.wrap(own), regions(all)));
        return all;
    }

    public static byte[][] allToAll(Immediate calls, byte[][] sent) {
        Collectives.announce(calls, "allToAll of objects");
        long[] lengths = new long[calls.context().size()];
        calls.run(exchange -> Collectives.allToAll(exchange, each(lengthsOf(sent)), each(lengths)));
        byte[][] all = withLengths(lengths);
        calls.run(exchange -> Collectives.allToAllv(exchange, regions(sent), regions(all)));
        return all;
    }

    /** Returns a region for each of the numbers. */
    public static Region[] each(long[] numbers) {
        Region all = Region.wrap(numbers);
        Region[] regions = new Region[numbers.length];
        Arrays.setAll(regions, i -> all.slice((long) i * Long.BYTES, Long.BYTES));
        return regions;
    }

    private static Region lengthOf(byte[] bytes) {
        return Region.wrap(new long[] {bytes.length});
    }

    private static long[] lengthsOf(byte[][] all) {
        return Arrays.stream(all).mapToLong(bytes -> bytes.length).toArray();
    }

    private static byte[] withLength(long length) {
        if (length < 0 || length > Integer.MAX_VALUE) {
            throw Failure.Kind.MISMATCH.because(
                    "objects were expected, but a rank has sent other data; try --mpi-check");
        }
        return new byte[(int) length];
    }

    private static byte[][] withLengths(long[] lengths) {
        return Arrays.stream(lengths).mapToObj(Parcels::withLength).toArray(byte[][]::new);
    }

    private static Region[] regions(byte[][] all) {
        return Arrays.stream(all).map(Region::wrap).toArray(Region[]::new);
    }
}
