package mpi;

import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Ranks.Transport;
import mpi.internal.data.Layout;
import mpi.internal.data.Memory;
import mpi.internal.data.Region;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DatatypeTest {
    private static final List<Datatype> PRIMITIVES = List.of(MPI.BYTE, MPI.SHORT, MPI.INT, MPI.DOUBLE);

    /** A type beside its model: the standard's type map, written out as offsets and sizes. */
    private record Modelled(Datatype type, List<int[]> map, List<int[]> setBounds) {
        int lb() {
            return (setBounds.isEmpty() ? map : setBounds)
                    .stream().mapToInt(e -> e[0]).min().orElse(0);
        }

        int extent() {
            int span = (setBounds.isEmpty() ? map : setBounds)
                            .stream().mapToInt(e -> e[0] + e[1]).max().orElse(0)
                    - lb();
            int alignment = map.stream().mapToInt(e -> e[1]).max().orElse(1);
            return setBounds.isEmpty() ? (span + alignment - 1) / alignment * alignment : span;
        }

        void addBlock(Modelled item, int length, int displacement) {
            for (int i = 0; i < length; i++) {
                int shift = displacement + i * item.extent();
                item.map.forEach(e -> map.add(new int[] {e[0] + shift, e[1]}));
                item.setBounds.forEach(e -> setBounds.add(new int[] {e[0] + shift, e[1]}));
            }
        }
    }

    @Property(tries = 1500)
    void anyPartOfAnyTypeMovesTheBytesOfItsTypeMap(@ForAll long seed) {
        Random random = new Random(seed);
        Modelled item = randomType(random, 3);
        Layout layout = item.type().layout();
        assertThat(List.of(layout.lowerBound(), layout.extent()))
                .containsExactly((long) item.lb(), (long) item.extent());

        int count = random.nextInt(4);
        Modelled all = empty(null);
        all.addBlock(item, count, 0);
        int origin = -all.map().stream().mapToInt(e -> e[0]).min().orElse(0);
        int[] offsets = all.map().stream()
                .flatMapToInt(e -> IntStream.range(e[0], e[0] + e[1]))
                .map(at -> at + origin)
                .toArray();
        byte[] bytes = new byte[IntStream.of(offsets).max().orElse(0) / 8 * 8 + 8];
        random.nextBytes(bytes);
        Object storage = storageOf(bytes, random);
        Region region = Region.of(Memory.of(storage), origin, count, layout);
        assertThat(region.size()).isEqualTo(offsets.length);

        int from = random.nextInt(offsets.length + 1);
        byte[] packed = new byte[random.nextInt(offsets.length - from + 1)];
        region.slice(from, packed.length).copyTo(Region.wrap(packed));
        for (int i = 0; i < packed.length; i++) {
            assertThat(packed[i]).isEqualTo(bytes[offsets[from + i]]);
        }
        random.nextBytes(packed);
        Region.wrap(packed).copyTo(region.slice(from, packed.length));
        for (int i = 0; i < packed.length; i++) {
            bytes[offsets[from + i]] = packed[i];
        }
        assertThat(bytesOf(storage)).isEqualTo(bytes);

        int elements = random.nextInt(all.map().size() + 1);
        int prefix = all.map().stream().limit(elements).mapToInt(e -> e[1]).sum();
        assertThat(List.of(layout.elementsIn(prefix), layout.bytesOf(elements)))
                .containsExactly((long) elements, (long) prefix);
    }

    @Property(tries = 300)
    void bytesPassBetweenAnyTwoKindsOfMemory(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] source = new byte[8 << random.nextInt(12)];
        byte[] target = new byte[source.length];
        random.nextBytes(source);
        random.nextBytes(target);
        int unit = 1 << random.nextInt(4);
        int length = random.nextInt(source.length + 1) / unit * unit;
        int from = random.nextInt(source.length - length + 1) / unit * unit;
        int to = random.nextInt(source.length - length + 1) / unit * unit;
        Object storage = storageOf(target, random);
        Memory.copy(Memory.of(storageOf(source, random)), from, Memory.of(storage), to, length);
        System.arraycopy(source, from, target, to, length);
        assertThat(bytesOf(storage)).isEqualTo(target);
    }

    @Test
    void measuresCountBaseElements() {
        assertThat(Stream.of(MPI.DOUBLE, MPI.DOUBLE_COMPLEX, MPI.INT2, MPI.SHORT_INT, MPI.DOUBLE_INT)
                        .map(Datatype::getExtent))
                .containsExactly(1, 2, 8, 8, 16);
        Datatype column = Datatype.createResized(Datatype.createHVector(3, 1, 32, MPI.DOUBLE), -8, 8);
        assertThat(List.of(
                        column.getSize(),
                        column.getLb(),
                        column.getExtent(),
                        column.getTrueLb(),
                        column.getTrueExtent()))
                .containsExactly(3, -1, 1, 0, 9);
    }

    @Test
    void aMatrixIsTransposedInFlightAcrossManyFrames() {
        int n = 301;
        Ranks.run(2, Transport.SHARED_MEMORY, world -> {
            Datatype column = Datatype.createResized(Datatype.createVector(n, 1, n, MPI.DOUBLE), 0, Double.BYTES);
            column.commit();
            double[] matrix = IntStream.range(0, n * n).asDoubleStream().toArray();
            double[] transposed = new double[n * n];
            int other = 1 - world.getRank();
            Status status = world.sendRecv(matrix, n * n - 1, MPI.DOUBLE, other, 0, transposed, n, column, other, 0);
            assertThat(List.of(status.getCount(column), status.getElements(column)))
                    .containsExactly(MPI.UNDEFINED, n * n - 1);
            assertThat(transposed)
                    .isEqualTo(IntStream.range(0, n * n)
                            .mapToDouble(i -> (i % n * n + i / n) % (n * n - 1))
                            .toArray());
        });
    }

    @Test
    void structsNestAndPack() {
        Sample sample = new Sample();
        Ranks.run(1, Transport.SHARED_MEMORY, world -> {
            ByteBuffer records = MPI.newByteBuffer(2 * sample.getExtent());
            Sample.Data second = sample.getData(records, 1);
            second.set((byte) 3, 2.5, 77);
            byte[] packed = new byte[1 + world.packSize(2, sample.getType())];
            int end = world.pack(
                    records, 2, sample.getType(), packed, world.pack(new boolean[] {true}, 1, MPI.BOOLEAN, packed, 0));
            assertThat(List.of(sample.getExtent(), end)).containsExactly(40, 1 + 2 * 29);

            boolean[] flag = {false};
            byte[] copy = new byte[records.capacity()];
            world.unpack(packed, world.unpack(packed, 0, flag, 1, MPI.BOOLEAN), copy, 2, sample.getType());
            assertThat(flag[0]).isTrue();
            assertThat(sample.<Sample.Data>getData(copy, 1).describe()).isEqualTo("3 2.5 77");
            fails(MPI.ERR_TRUNCATE, "do not fit", () -> world.pack(records, 2, sample.getType(), packed, 2));
        });
    }

    private static final class Sample extends Struct {
        final int kind = addByte();
        final int position = addDouble(2);
        final int best = setOffset(24).addStruct(MPI.doubleInt);

        @Override
        protected Data newData() {
            return new Data();
        }

        final class Data extends Struct.Data {
            void set(byte newKind, double y, int index) {
                putByte(kind, newKind);
                putDouble(position, 1, y);
                pair().putIndex(index);
            }

            String describe() {
                return getByte(kind) + " " + getDouble(position, 1) + " " + pair().getIndex();
            }

            private DoubleInt.Data pair() {
                return getData(MPI.doubleInt, best);
            }
        }
    }

    private static Modelled empty(Datatype type) {
        return new Modelled(type, new ArrayList<>(), new ArrayList<>());
    }

    private static Modelled randomType(Random random, int depth) {
        if (depth == 0 || random.nextInt(6) == 0) {
            int choice = random.nextInt(PRIMITIVES.size());
            return new Modelled(PRIMITIVES.get(choice), List.of(new int[] {0, 1 << choice}), List.of());
        }
        Modelled item = randomType(random, depth - 1);
        int count = random.nextInt(4);
        int length = random.nextInt(3) + 1;
        int stride = random.nextInt(-3, 12);
        int[] lengths = random.ints(count, 0, 3).toArray();
        int[] places = random.ints(count, -4, 17).toArray();
        Modelled[] items = Stream.generate(() -> randomType(random, depth - 1))
                .limit(count)
                .toArray(Modelled[]::new);
        int kind = random.nextInt(7);
        Modelled made = empty(
                switch (kind) {
                    case 0 -> Datatype.createContiguous(count, item.type());
                    case 1 -> Datatype.createVector(count, length, stride, item.type());
                    case 2 -> Datatype.createHVector(count, length, stride, item.type());
                    case 3 -> Datatype.createIndexed(lengths, places, item.type());
                    case 4 -> Datatype.createHIndexed(lengths, places, item.type());
                    case 5 ->
                        Datatype.createStruct(
                                lengths,
                                places,
                                Stream.of(items).map(Modelled::type).toArray(Datatype[]::new));
                    default -> Datatype.createResized(item.type(), stride, 4 * count);
                });
        if (kind == 6) {
            return new Modelled(made.type(), item.map(), List.of(new int[] {stride, 4 * count}));
        }
        for (int i = 0; i < count; i++) {
            switch (kind) {
                case 0 -> made.addBlock(item, 1, i * item.extent());
                case 1 -> made.addBlock(item, length, i * stride * item.extent());
                case 2 -> made.addBlock(item, length, i * stride);
                case 3 -> made.addBlock(item, lengths[i], places[i] * item.extent());
                case 4 -> made.addBlock(item, lengths[i], places[i]);
                default -> made.addBlock(items[i], lengths[i], places[i]);
            }
        }
        return made;
    }

    /** Returns an array or a buffer of any type that holds these bytes. */
    private static Object storageOf(byte[] bytes, Random random) {
        ByteBuffer raw = MPI.newByteBuffer(bytes.length).put(0, bytes);
        int n = bytes.length;
        Buffer typed = switch (random.nextInt(14)) {
            case 0 -> raw;
            case 1 -> raw.asCharBuffer();
            case 2 -> raw.asShortBuffer();
            case 3 -> raw.asIntBuffer();
            case 4 -> raw.asLongBuffer();
            case 5 -> raw.asFloatBuffer();
            case 6 -> raw.asDoubleBuffer();
            case 7 -> ByteBuffer.allocate(n).put(raw);
            case 8 -> CharBuffer.allocate(n / 2).put(raw.asCharBuffer());
            case 9 -> ShortBuffer.allocate(n / 2).put(raw.asShortBuffer());
            case 10 -> IntBuffer.allocate(n / 4).put(raw.asIntBuffer());
            case 11 -> LongBuffer.allocate(n / 8).put(raw.asLongBuffer());
            case 12 -> FloatBuffer.allocate(n / 4).put(raw.asFloatBuffer());
            default -> DoubleBuffer.allocate(n / 8).put(raw.asDoubleBuffer());
        };
        return typed.hasArray() && random.nextBoolean() ? typed.array() : typed.limit(0);
    }

    private static byte[] bytesOf(Object storage) {
        Region region = Region.wrap(storage);
        byte[] bytes = new byte[(int) region.size()];
        region.copyTo(Region.wrap(bytes));
        return bytes;
    }
}
