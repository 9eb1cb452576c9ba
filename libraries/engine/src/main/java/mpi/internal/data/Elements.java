package mpi.internal.data;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** The JDK's bulk copies, chosen by element type. Booleans in a buffer are bytes. */
final class Elements {
    private Elements() {}

    static void copy(Primitive type, Object from, int fromIndex, Object to, int toIndex, int count) {
        if (from instanceof Buffer source) {
            if (to instanceof Buffer target) {
                transfer(type, source, fromIndex, target, toIndex, count);
            } else {
                get(type, source, fromIndex, to, toIndex, count);
            }
        } else if (to instanceof Buffer target) {
            put(type, from, fromIndex, target, toIndex, count);
        } else {
            System.arraycopy(from, fromIndex, to, toIndex, count);
        }
    }

    private static void get(Primitive type, Buffer from, int fromIndex, Object to, int toIndex, int count) {
        switch (type) {
            case DOUBLE -> ((DoubleBuffer) from).get(fromIndex, (double[]) to, toIndex, count);
            case INT -> ((IntBuffer) from).get(fromIndex, (int[]) to, toIndex, count);
            case BYTE -> ((ByteBuffer) from).get(fromIndex, (byte[]) to, toIndex, count);
            case LONG -> ((LongBuffer) from).get(fromIndex, (long[]) to, toIndex, count);
            case FLOAT -> ((FloatBuffer) from).get(fromIndex, (float[]) to, toIndex, count);
            case CHAR -> ((CharBuffer) from).get(fromIndex, (char[]) to, toIndex, count);
            case SHORT -> ((ShortBuffer) from).get(fromIndex, (short[]) to, toIndex, count);
            case BOOLEAN -> {
                for (int i = 0; i < count; i++) {
                    ((boolean[]) to)[toIndex + i] = ((ByteBuffer) from).get(fromIndex + i) != 0;
                }
            }
        }
    }

    private static void put(Primitive type, Object from, int fromIndex, Buffer to, int toIndex, int count) {
        switch (type) {
            case DOUBLE -> ((DoubleBuffer) to).put(toIndex, (double[]) from, fromIndex, count);
            case INT -> ((IntBuffer) to).put(toIndex, (int[]) from, fromIndex, count);
            case BYTE -> ((ByteBuffer) to).put(toIndex, (byte[]) from, fromIndex, count);
            case LONG -> ((LongBuffer) to).put(toIndex, (long[]) from, fromIndex, count);
            case FLOAT -> ((FloatBuffer) to).put(toIndex, (float[]) from, fromIndex, count);
            case CHAR -> ((CharBuffer) to).put(toIndex, (char[]) from, fromIndex, count);
            case SHORT -> ((ShortBuffer) to).put(toIndex, (short[]) from, fromIndex, count);
            case BOOLEAN -> {
                for (int i = 0; i < count; i++) {
                    ((ByteBuffer) to).put(toIndex + i, (byte) (((boolean[]) from)[fromIndex + i] ? 1 : 0));
                }
            }
        }
    }

    private static void transfer(Primitive type, Buffer from, int fromIndex, Buffer to, int toIndex, int count) {
        switch (type) {
            case DOUBLE -> ((DoubleBuffer) to).put(toIndex, (DoubleBuffer) from, fromIndex, count);
            case INT -> ((IntBuffer) to).put(toIndex, (IntBuffer) from, fromIndex, count);
            case BYTE, BOOLEAN -> ((ByteBuffer) to).put(toIndex, (ByteBuffer) from, fromIndex, count);
            case LONG -> ((LongBuffer) to).put(toIndex, (LongBuffer) from, fromIndex, count);
            case FLOAT -> ((FloatBuffer) to).put(toIndex, (FloatBuffer) from, fromIndex, count);
            case CHAR -> ((CharBuffer) to).put(toIndex, (CharBuffer) from, fromIndex, count);
            case SHORT -> ((ShortBuffer) to).put(toIndex, (ShortBuffer) from, fromIndex, count);
        }
    }
}
