package mpi.internal.data;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A built-in operator on one kind of operand. It packs both sides, a block at a time, into two arrays that stay in the
 * fastest cache. So one loop serves every layout and kind of memory, and the JIT can vectorize it.
 */
public final class BuiltInReduction implements Reduction {
    /** Every operand's packed size (1, 2, 4, 6, 8, 12 or 16) divides it. */
    private static final int BLOCK_BYTES = 6144;

    private static final ThreadLocal<Blocks> BLOCKS = new ThreadLocal<>() {
        @Override
        protected Blocks initialValue() {
            return new Blocks();
        }
    };

    private final Operator operator;
    private final Operand operand;
    private final int unitBytes;

    public BuiltInReduction(Operator operator, Operand operand) {
        this.operator = operator;
        this.operand = operand;
        this.unitBytes = (int) operand.layout().size();
    }

    public Operator operator() {
        return operator;
    }

    public Operand operand() {
        return operand;
    }

    @Override
    public String toString() {
        return operator + " on " + operand;
    }

    @Override
    public long unitBytes() {
        return unitBytes;
    }

    @Override
    public boolean isCommutative() {
        return true;
    }

    @Override
    public void apply(Region left, Region right, Region result) {
        Blocks blocks = BLOCKS.get();
        Primitive type = operand.base();
        Memory a = blocks.get(type, 0);
        Memory b = blocks.get(type, 1);
        for (long done = 0; done < result.size(); done += BLOCK_BYTES) {
            int bytes = (int) Math.min(BLOCK_BYTES, result.size() - done);
            left.read(done, a, 0, bytes);
            right.read(done, b, 0, bytes);
            combine(a.storage(), b.storage(), bytes >> type.shift, blocks);
            result.write(done, b, 0, bytes);
        }
    }

    private void combine(Object a, Object b, int count, Blocks blocks) {
        boolean complexProduct = operand.shape == Operand.Shape.COMPLEX && operator == Operator.PROD;
        if (a instanceof double[] doubles) {
            if (complexProduct) {
                Kernels.multiplyComplex(doubles, (double[]) b, count);
            } else {
                Kernels.combine(operator, doubles, (double[]) b, count);
            }
        } else if (a instanceof float[] floats) {
            if (complexProduct) {
                Kernels.multiplyComplex(floats, (float[]) b, count);
            } else {
                Kernels.combine(operator, floats, (float[]) b, count);
            }
        } else if (a instanceof int[] ints) {
            Kernels.combine(operator, ints, (int[]) b, count);
        } else if (a instanceof long[] longs) {
            Kernels.combine(operator, longs, (long[]) b, count);
        } else if (operand.shape == Operand.Shape.INDEXED) {
            locate((byte[]) a, (byte[]) b, count);
        } else {
            int[] wide = widen(b, blocks.wide(1), count);
            Kernels.combine(operator, widen(a, blocks.wide(0), count), wide, count);
            narrow(wide, b, count);
        }
    }

    /** Keeps the better value, and of equal ones the lower index. */
    private void locate(byte[] left, byte[] right, int bytes) {
        ByteBuffer a = ByteBuffer.wrap(left).order(ByteOrder.nativeOrder());
        ByteBuffer b = ByteBuffer.wrap(right).order(ByteOrder.nativeOrder());
        for (int at = 0; at < bytes; at += unitBytes) {
            int order = switch (operand.value) {
                case SHORT -> Short.compare(a.getShort(at), b.getShort(at));
                case INT -> Integer.compare(a.getInt(at), b.getInt(at));
                case LONG -> Long.compare(a.getLong(at), b.getLong(at));
                // Adding zero makes -0.0 equal to 0.0.
                case FLOAT -> Float.compare(a.getFloat(at) + 0f, b.getFloat(at) + 0f);
                default -> Double.compare(a.getDouble(at) + 0d, b.getDouble(at) + 0d);
            };
            int index = at + operand.value.bytes();
            if (order == 0 ? a.getInt(index) < b.getInt(index) : (order > 0) == (operator == Operator.MAXLOC)) {
                System.arraycopy(left, at, right, at, unitBytes);
            }
        }
    }

    private static int[] widen(Object from, int[] to, int count) {
        for (int i = 0; i < count; i++) {
            if (from instanceof byte[] bytes) {
                to[i] = bytes[i];
            } else if (from instanceof short[] shorts) {
                to[i] = shorts[i];
            } else if (from instanceof char[] chars) {
                to[i] = chars[i];
            } else {
                to[i] = ((boolean[]) from)[i] ? 1 : 0;
            }
        }
        return to;
    }

    private static void narrow(int[] from, Object to, int count) {
        for (int i = 0; i < count; i++) {
            if (to instanceof byte[] bytes) {
                bytes[i] = (byte) from[i];
            } else if (to instanceof short[] shorts) {
                shorts[i] = (short) from[i];
            } else if (to instanceof char[] chars) {
                chars[i] = (char) from[i];
            } else {
                ((boolean[]) to)[i] = from[i] != 0;
            }
        }
    }

    /** One thread's working arrays: two of each type, made when first needed. */
    private static final class Blocks {
        private final @Nullable Memory[] typed = new Memory[2 * Primitive.COUNT];
        private int @Nullable [][] wide;

        @SuppressWarnings("EnumOrdinal")
        Memory get(Primitive type, int side) {
            Memory block = typed[2 * type.ordinal() + side];
            if (block == null) {
                block = Memory.of(type.newArray(BLOCK_BYTES >> type.shift));
                typed[2 * type.ordinal() + side] = block;
            }
            return block;
        }

        int[] wide(int side) {
            if (wide == null) {
                wide = new int[2][BLOCK_BYTES];
            }
            return wide[side];
        }
    }
}
