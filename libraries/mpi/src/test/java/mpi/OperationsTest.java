package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongBinaryOperator;
import mpi.Ranks.Transport;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The arithmetic of the built-in operations. */
class OperationsTest {
    private static final Map<Op, LongBinaryOperator> MODEL = Map.of(
            MPI.SUM, Long::sum,
            MPI.PROD, (a, b) -> a * b,
            MPI.MAX, Math::max,
            MPI.MIN, Math::min,
            MPI.BAND, (a, b) -> a & b,
            MPI.BOR, (a, b) -> a | b,
            MPI.BXOR, (a, b) -> a ^ b,
            MPI.LAND, (a, b) -> a != 0 && b != 0 ? 1 : 0,
            MPI.LOR, (a, b) -> a != 0 || b != 0 ? 1 : 0,
            MPI.LXOR, (a, b) -> (a != 0) != (b != 0) ? 1 : 0);

    @Property(tries = 6)
    void everyOperationMatchesTheModelOnEveryPrimitive(@ForAll @IntRange(max = 7000) int count, @ForAll long seed) {
        Random random = new Random(seed);
        long[] a = random.longs(count, -4, 5).toArray();
        long[] b = random.longs(count, -4, 5).toArray();
        int checked = 0;
        for (Datatype type :
                List.of(MPI.BYTE, MPI.CHAR, MPI.SHORT, MPI.INT, MPI.LONG, MPI.FLOAT, MPI.DOUBLE, MPI.BOOLEAN)) {
            for (Op op : MODEL.keySet()) {
                if (op.on(type) != null) {
                    Object result = array(type, b);
                    Comm.reduceLocal(array(type, a), result, count, type, op);
                    long mask = type == MPI.CHAR ? 0xFFFF : -1;
                    long[] expected = new long[count];
                    Arrays.setAll(expected, i -> MODEL.get(op).applyAsLong(a[i] & mask, b[i] & mask));
                    for (int i = 0; i < count; i++) {
                        // Compared as numbers, since 0.0 times a negative number is -0.0.
                        if (number(result, i) != number(array(type, expected[i]), 0)) {
                            throw new AssertionError(op + " on " + type + " of " + a[i] + " and " + b[i]);
                        }
                    }
                    checked++;
                }
            }
        }
        assertThat(checked).isEqualTo(5 * 10 + 2 * 4 + 3);
    }

    @Test
    void complexNumbersAddAndMultiply() {
        double[] doubles = {0, 0, 3, 4};
        Comm.reduceLocal(new double[] {1, 1, 1, 2}, doubles, 2, MPI.DOUBLE_COMPLEX, MPI.PROD);
        assertThat(List.of(
                        DoubleComplex.get(doubles, 1).getReal(),
                        DoubleComplex.get(doubles, 1).getImag()))
                .containsExactly(-5.0, 10.0);
        float[] floats = {3, 4};
        Comm.reduceLocal(new float[] {1, 2}, floats, 1, MPI.FLOAT_COMPLEX, MPI.PROD);
        Comm.reduceLocal(new float[] {1, 2}, floats, 1, MPI.FLOAT_COMPLEX, MPI.SUM);
        assertThat(floats).containsExactly(-4, 12);
    }

    @Test
    void locationsKeepTheBestValueAndOfEqualOnesTheLowestIndex() {
        Ranks.run(5, Transport.SHARED_MEMORY, world -> {
            int value = new int[] {0, 3, -2, 3, -2}[world.getRank()];
            int count = 6001;
            for (Datatype type : List.of(MPI.SHORT_INT, MPI.INT2, MPI.LONG_INT, MPI.FLOAT_INT, MPI.DOUBLE_INT)) {
                ByteBuffer result = MPI.newByteBuffer(count * type.getExtent());
                world.allReduce(pairs(type, count, value, world.getRank()), result, count, type, MPI.MAXLOC);
                assertThat(result).isEqualTo(pairs(type, count, 3, 1));
                world.allReduce(pairs(type, count, value, world.getRank()), result, count, type, MPI.MINLOC);
                assertThat(result).isEqualTo(pairs(type, count, -2, 2));
            }
            int[] plain = {value, world.getRank()};
            world.allReduce(plain, 1, MPI.INT2, MPI.MAXLOC);
            assertThat(plain).containsExactly(3, 1);
        });
    }

    private static ByteBuffer pairs(Datatype type, int count, int value, int index) {
        ByteBuffer buffer = MPI.newByteBuffer(count * type.getExtent());
        for (int i = 0; i < count; i++) {
            if (type == MPI.SHORT_INT) {
                MPI.shortInt.<ShortInt.Data>getData(buffer, i).putValue((short) value);
            } else if (type == MPI.INT2) {
                MPI.int2.<Int2.Data>getData(buffer, i).putValue(value);
            } else if (type == MPI.LONG_INT) {
                MPI.longInt.<LongInt.Data>getData(buffer, i).putValue(value);
            } else if (type == MPI.FLOAT_INT) {
                MPI.floatInt.<FloatInt.Data>getData(buffer, i).putValue(value);
            } else {
                MPI.doubleInt.<DoubleInt.Data>getData(buffer, i).putValue(value);
            }
            buffer.putInt(i * type.getExtent() + type.getExtent() / 2, index);
        }
        return buffer;
    }

    private static Object array(Datatype type, long... values) {
        Object array = type.base().newArray(values.length);
        for (int i = 0; i < values.length; i++) {
            switch (type.base()) {
                case BOOLEAN -> ((boolean[]) array)[i] = values[i] != 0;
                case CHAR -> ((char[]) array)[i] = (char) values[i];
                default -> Array.setByte(array, i, (byte) values[i]);
            }
        }
        return array;
    }

    private static double number(Object array, int index) {
        return array instanceof boolean[] truths ? truths[index] ? 1 : 0 : Array.getDouble(array, index);
    }
}
