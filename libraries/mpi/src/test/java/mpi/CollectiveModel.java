package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Makes every collective call, and compares the whole of each buffer with what plain loops give. All ranks draw the
 * same random choices: the root, in place or not, blocking or not, the operation, and whether the datatype has gaps.
 */
final class CollectiveModel {
    private static final int UNTOUCHED = -77;
    private static final Method[] CALLS = Intracomm.class.getMethods();

    /** Composes maps x -> a * x + b, each in the two halves of an int. It does not commute. */
    private static final IntBinaryOperator COMPOSE =
            (f, g) -> ((f >>> 16) * (g >>> 16)) << 16 | (((f >>> 16) * g + f) & 0xFFFF);

    private final Intracomm comm;
    private final int rank;
    private final int size;
    private final int count;
    private final Random random;
    private final int stride;
    private final Datatype type;
    private final Op op;
    private final IntBinaryOperator arithmetic;

    /** For the v forms: uneven counts, some of them 0, laid out backward with gaps. */
    private final int[] counts;

    private final int[] displs;
    private final int span;

    CollectiveModel(Intracomm comm, int count, Random random) {
        this.comm = comm;
        this.rank = comm.getRank();
        this.size = comm.getSize();
        this.count = count;
        this.random = random;
        stride = random.nextInt(4) == 0 ? 2 : 1;
        type = Datatype.createResized(MPI.INT, 0, stride * Integer.BYTES);
        type.commit();
        boolean commutes = random.nextBoolean();
        arithmetic = commutes ? Integer::sum : COMPOSE;
        op = commutes
                ? MPI.SUM
                : new Op(
                        new UserFunction() {
                            @Override
                            public void call(Object in, Object inOut, int items, Datatype datatype) {
                                for (int i = 0; i < items * stride; i += stride) {
                                    ((int[]) inOut)[i] = COMPOSE.applyAsInt(((int[]) in)[i], ((int[]) inOut)[i]);
                                }
                            }
                        },
                        false);
        counts = random.ints(size, 0, 3).map(halves -> halves * count / 2).toArray();
        displs = new int[size];
        int next = 1;
        for (int i = size - 1; i >= 0; i--) {
            displs[i] = next;
            next += counts[i] + 1;
        }
        span = next;
    }

    void checkAll() throws Exception {
        call("barrier");
        checkBcast();

        gathers(random.nextInt(size));
        scatters(random.nextInt(size));
        allGathers();
        allToAlls();
        reduction("reduce", random.nextInt(size));
        reduction("allReduce", -1);
        reduction("scan", -1);
        reduction("exScan", -1);
        reduceScatter("reduceScatter", counts, counts);
        reduceScatter(
                "reduceScatterBlock", IntStream.range(0, size).map(i -> count).toArray(), count);
    }

    void checkBcast() throws Exception {
        int root = random.nextInt(size);
        IntBuffer data = rank == root ? input(count).asReadOnlyBuffer() : blank(count);
        call("bcast", data, count, type, root);
        expect("bcast", data, i -> value(root, i));
    }

    private void gathers(int root) throws Exception {
        boolean inPlace = random.nextBoolean();
        IntBuffer all =
                rank != root ? null : fill(size * count, i -> inPlace && i / count == rank ? gathered(i) : UNTOUCHED);
        IntBuffer allV =
                rank != root ? null : fill(span, i -> inPlace && ownerOf(i) == rank ? gatheredV(i) : UNTOUCHED);
        if (!inPlace) {
            call("gather", input(count), count, type, all, count, type, root);
            call("gatherv", input(counts[rank]), counts[rank], type, allV, counts, displs, type, root);
        } else if (rank == root) {
            call("gather", all, count, type, root);
            call("gatherv", allV, counts, displs, type, root);
        } else {
            call("gather", input(count), count, type, root);
            call("gatherv", input(counts[rank]), counts[rank], type, root);
        }
        if (rank == root) {
            expect("gather", all, this::gathered);
            expect("gatherv", allV, this::gatheredV);
        }
    }

    private void scatters(int root) throws Exception {
        boolean inPlace = random.nextBoolean();
        IntBuffer all = rank != root ? null : fill(size * count, this::gathered).asReadOnlyBuffer();
        IntBuffer allV = rank != root ? null : fill(span, this::gatheredV).asReadOnlyBuffer();
        IntBuffer own = blank(count);
        IntBuffer ownV = blank(counts[rank]);
        if (!inPlace) {
            call("scatter", all, count, type, own, count, type, root);
            call("scatterv", allV, counts, displs, type, ownV, counts[rank], type, root);
        } else if (rank == root) {
            call("scatter", all, count, type, root);
            call("scatterv", allV, counts, displs, type, root);
            return;
        } else {
            call("scatter", own, count, type, root);
            call("scatterv", ownV, counts[rank], type, root);
        }
        expect("scatter", own, i -> value(rank, i));
        expect("scatterv", ownV, i -> value(rank, i));
    }

    private void allGathers() throws Exception {
        boolean inPlace = random.nextBoolean();
        IntBuffer all = fill(size * count, i -> inPlace && i / count == rank ? gathered(i) : UNTOUCHED);
        IntBuffer allV = fill(span, i -> inPlace && ownerOf(i) == rank ? gatheredV(i) : UNTOUCHED);
        if (inPlace) {
            call("allGather", all, count, type);
            call("allGatherv", allV, counts, displs, type);
        } else {
            call("allGather", input(count), count, type, all, count, type);
            call("allGatherv", input(counts[rank]), counts[rank], type, allV, counts, displs, type);
        }
        expect("allGather", all, this::gathered);
        expect("allGatherv", allV, this::gatheredV);
    }

    private void allToAlls() throws Exception {
        IntBuffer received = blank(size * count);
        call("allToAll", input(size * count), count, type, received, count, type);
        expect("allToAll", received, i -> value(i / count, rank * count + i % count));

        int[] sendCounts = IntStream.range(0, size).map(i -> counts[rank]).toArray();
        int[] sendDispls = IntStream.range(0, size).toArray();
        IntBuffer sent = input(counts[rank] + size);
        IntBuffer uneven = blank(span);
        if (random.nextBoolean()) {
            call("allToAllv", sent, sendCounts, sendDispls, type, uneven, counts, displs, type);
        } else {
            Datatype[] types = Collections.nCopies(size, type).toArray(new Datatype[0]);
            call("allToAllw", sent, sendCounts, inBytes(sendDispls), types, uneven, counts, inBytes(displs), types);
        }
        expect("allToAllv", uneven, i -> ownerOf(i) < 0 ? UNTOUCHED : value(ownerOf(i), rank + i - displs[ownerOf(i)]));
    }

    private void reduction(String name, int root) throws Exception {
        boolean inPlace = random.nextBoolean();
        IntBuffer result = inPlace ? input(count) : blank(count);
        List<Object> arguments = new ArrayList<>(List.of(result, count, type, op));
        if (!inPlace) {
            arguments.add(0, input(count).asReadOnlyBuffer());
        }
        if (root >= 0) {
            arguments.add(root);
        }
        call(name, arguments.toArray());
        int ranks = name.equals("scan") ? rank + 1 : name.equals("exScan") ? rank : root < 0 || root == rank ? size : 0;
        expect(name, result, i -> ranks > 0 ? reduced(ranks, i) : inPlace ? value(rank, i) : UNTOUCHED);
    }

    private void reduceScatter(String name, int[] shares, Object argument) throws Exception {
        IntBuffer data = input(IntStream.of(shares).sum());
        int start = IntStream.of(shares).limit(rank).sum();
        if (random.nextBoolean()) {
            call(name, data, argument, type, op);
            expect(name, data, i -> i < shares[rank] ? reduced(size, start + i) : value(rank, i));
        } else {
            IntBuffer result = blank(shares[rank]);
            call(name, data, result, argument, type, op);
            expect(name, result, i -> reduced(size, start + i));
        }
    }

    /** Every map is odd, and so never forgets its argument. */
    private static int value(int of, int index) {
        return (of * 1_000_003 + index) * 0x9E3779B1 | 0x10000;
    }

    private int reduced(int ranks, int index) {
        int result = value(0, index);
        for (int other = 1; other < ranks; other++) {
            result = arithmetic.applyAsInt(result, value(other, index));
        }
        return result;
    }

    private int gathered(int index) {
        return value(index / count, index % count);
    }

    private int gatheredV(int index) {
        int owner = ownerOf(index);
        return owner < 0 ? UNTOUCHED : value(owner, index - displs[owner]);
    }

    private int ownerOf(int index) {
        for (int owner = 0; owner < size; owner++) {
            if (index >= displs[owner]) {
                return index < displs[owner] + counts[owner] ? owner : -1;
            }
        }
        return -1;
    }

    private int[] inBytes(int[] items) {
        return IntStream.of(items).map(i -> i * stride * Integer.BYTES).toArray();
    }

    private IntBuffer input(int items) {
        return fill(items, i -> value(rank, i));
    }

    private IntBuffer blank(int items) {
        return fill(items, i -> UNTOUCHED);
    }

    private IntBuffer fill(int items, IntUnaryOperator values) {
        int[] array = new int[items * stride];
        Arrays.fill(array, UNTOUCHED);
        for (int i = 0; i < items; i++) {
            array[i * stride] = values.applyAsInt(i);
        }
        return IntBuffer.wrap(array);
    }

    private void expect(String name, IntBuffer actual, IntUnaryOperator values) {
        assertThat(actual.mismatch(fill(actual.capacity() / stride, values)))
                .as(
                        "first wrong element of %s on rank %d of %d, count %d, stride %d, %s",
                        name, rank, size, count, stride, op)
                .isEqualTo(-1);
    }

    private void call(String name, Object... arguments) throws Exception {
        String chosen = random.nextBoolean() ? name : "i" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
        for (Method method : CALLS) {
            if (method.getName().equals(chosen) && method.getParameterCount() == arguments.length) {
                if (method.invoke(comm, arguments) instanceof Request request) {
                    request.waitFor();
                }
                return;
            }
        }
        throw new NoSuchMethodException(chosen);
    }
}
