package mpi;

import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import mpi.Ranks.Transport;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WindowsTest {
    private static final int SLOT = 40_000;

    /**
     * In each epoch, one origin has each slot of each target. All ranks draw all accesses, and apply them to a model.
     */
    @Property(tries = 12)
    void accessesMatchAModelInEveryKindOfEpoch(
            @ForAll @IntRange(min = 1, max = 4) int size, @ForAll Transport transport, @ForAll long seed) {
        Ranks.run(size, transport, world -> {
            int[][] model = new int[size][size * SLOT];
            int[] own = new int[size * SLOT];
            Win win = new Win(IntBuffer.wrap(own), own.length, 1, null, world);
            Random random = new Random(seed);
            for (int epoch = 0; epoch < 8; epoch++) {
                List<Runnable> checks = new ArrayList<>();
                int shift = random.nextInt(size);
                open(win, epoch % 4);
                for (int pair = 0; pair < size * size; pair++) {
                    int origin = pair / size;
                    int start = (origin + shift) % size * SLOT;
                    access(
                            origin == world.getRank() ? win : null,
                            pair % size,
                            start,
                            model[pair % size],
                            random,
                            checks);
                }
                close(win, epoch % 4);
                world.barrier();
                win.sync();
                checks.forEach(Runnable::run);
                assertThat(own).isEqualTo(model[world.getRank()]);
                world.barrier();
            }
            win.free();
        });
    }

    @ParameterizedTest
    @EnumSource
    void locksAndAtomicsWorkWhileTheTargetMakesNoCall(Transport transport) {
        Ranks ranks = new Ranks(4, transport);
        Set<Long> tickets = ConcurrentHashMap.newKeySet();
        ranks.run(world -> {
            LongBuffer cells = MPI.newLongBuffer(3);
            Win win = new Win(cells, 3, 1, null, world);
            LongBuffer value = LongBuffer.allocate(1);
            for (int i = 0; i < 50 && world.getRank() > 0; i++) {
                win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
                win.get(value, 1, MPI.LONG, 0, 0, 1, MPI.LONG);
                win.flush(0);
                win.put(value.put(0, value.get(0) + 1), 1, MPI.LONG, 0, 0, 1, MPI.LONG);
                win.unlock(0);

                win.lock(MPI.LOCK_SHARED, 0, 0);
                win.fetchAndOp(one(1), value, MPI.LONG, 0, 1, MPI.SUM);
                win.flushLocal(0);
                tickets.add(value.get(0));
                for (long seen = -1; seen != value.get(0); win.flush(0)) {
                    seen = value.get(0);
                    win.compareAndSwap(one(seen + 2), one(seen), value, MPI.LONG, 0, 2);
                }
                win.unlock(0);
            }
            ranks.meet();
            win.sync();
            assertThat(List.of(cells.get(0), cells.get(1), cells.get(2)))
                    .isEqualTo(world.getRank() == 0 ? List.of(150L, 150L, 300L) : List.of(0L, 0L, 0L));
            win.free();
        });
        assertThat(tickets).hasSize(150);
    }

    @Test
    void attachedBuffersHaveAddressesAndMistakesAreNamed() {
        Ranks.run(2, Transport.SHARED_MEMORY, world -> {
            Win win = new Win(null, world);
            win.setErrhandler(MPI.ERRORS_RETURN);
            LongBuffer first = LongBuffer.allocate(1);
            LongBuffer second = LongBuffer.allocate(1);
            win.attach(first, 1);
            win.attach(second, 1);
            int other = 1 - world.getRank();
            int address =
                    world.<Integer>allGatherObjects(win.getAddress(second)).get(other);
            fails(
                    MPI.ERR_RMA_SYNC,
                    "call fence, start or lock first",
                    () -> win.put(one(7), 1, MPI.LONG, other, address, 1, MPI.LONG));
            fails(MPI.ERR_RMA_SYNC, "not locked", () -> win.unlock(other));
            win.fence(0);
            win.rPut(one(7), 1, MPI.LONG, other, address, 1, MPI.LONG).waitFor();
            fails(MPI.ERR_COUNT, "make 4 bytes", () -> win.put(one(7), 1, MPI.LONG, other, address, 1, MPI.INT));
            fails(MPI.ERR_RMA_SYNC, "between an access and its fence", () -> win.lockAll(0));
            win.fence(0);
            assertThat(List.of(first.get(0), second.get(0))).containsExactly(0L, 7L);
            win.put(one(8), 1, MPI.LONG, other, address + 1, 1, MPI.LONG);
            fails(MPI.ERR_RMA_RANGE, "at rank " + other + ", an access to bytes 17 to 25", () -> win.fence(0));
            win.detach(second);
            win.free();
            fails(MPI.ERR_WIN, "freed", () -> win.fence(0));
        });
    }

    @Test
    void theAllocatingConstructorReplacesAnEmptyBufferAndAttributesCountBytes() {
        Ranks.run(1, Transport.SHARED_MEMORY, world -> {
            Win win = new Win(25, 1, null, world, MPI.newLongBuffer(0), Win.FLAVOR_PRIVATE);
            win.fence(0);
            win.put(one(7), 1, MPI.LONG, 0, 24, 1, MPI.LONG);
            win.fence(0);
            assertThat(List.of(win.getAttr(MPI.WIN_SIZE), win.getAttr(MPI.WIN_DISP_UNIT)))
                    .containsExactly(200, 8);
            assertThat(((ByteBuffer) win.getAttr(MPI.WIN_BASE)).getLong(192)).isEqualTo(7);
            win.free();
        });
    }

    private static LongBuffer one(long value) {
        return LongBuffer.wrap(new long[] {value});
    }

    private static void open(Win win, int kind) {
        switch (kind) {
            case 0 -> win.fence(0);
            case 1 -> {
                win.start(win.getGroup(), 0);
                win.post(win.getGroup(), 0);
            }
            case 2 -> IntStream.range(0, win.getGroup().getSize()).forEach(rank -> win.lock(MPI.LOCK_SHARED, rank, 0));
            default -> win.lockAll(0);
        }
    }

    private static void close(Win win, int kind) {
        switch (kind) {
            case 0 -> win.fence(0);
            case 1 -> {
                win.complete();
                win.waitFor();
            }
            case 2 -> IntStream.range(0, win.getGroup().getSize()).forEach(win::unlock);
            default -> win.unlockAll();
        }
    }

    /** Draws one access and applies it to the model. With a window, it makes the access too. */
    private static void access(Win win, int target, int start, int[] model, Random random, List<Runnable> checks) {
        int stride = 1 + random.nextInt(2);
        int count = random.nextInt(random.nextBoolean() ? 10 : SLOT / 2);
        int kind = random.nextInt(6);
        int[] data = random.ints(count).toArray();
        int[] before =
                IntStream.range(0, count).map(i -> model[start + i * stride]).toArray();
        for (int i = 0; i < count; i++) {
            model[start + i * stride] = switch (kind) {
                case 0, 3 -> data[i];
                case 1, 4 -> before[i] + data[i];
                default -> before[i];
            };
        }
        if (win == null) {
            return;
        }
        Datatype type = Datatype.createVector(count, 1, stride, MPI.INT);
        type.commit();
        IntBuffer origin = IntBuffer.wrap(data);
        IntBuffer result = IntBuffer.allocate(count);
        switch (kind) {
            case 0 -> win.put(origin, count, MPI.INT, target, start, 1, type);
            case 1 -> win.accumulate(origin, count, MPI.INT, target, start, 1, type, MPI.SUM);
            case 2 -> win.get(result, count, MPI.INT, target, start, 1, type);
            default ->
                win.getAccumulate(
                        origin,
                        count,
                        MPI.INT,
                        result,
                        count,
                        MPI.INT,
                        target,
                        start,
                        1,
                        type,
                        List.of(MPI.REPLACE, MPI.SUM, MPI.NO_OP).get(kind - 3));
        }
        if (kind >= 2) {
            checks.add(() -> assertThat(result.array()).isEqualTo(before));
        }
    }
}
