package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** A view of one {@link MPI#FLOAT_COMPLEX} in an array or buffer: a real part, and then an imaginary one. */
public final class FloatComplex {
    private final FloatBuffer buffer;
    private final int offset;

    private FloatComplex(FloatBuffer buffer, int offset) {
        this.buffer = buffer;
        this.offset = offset;
    }

    /** Returns the first number. */
    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    /** Returns a number by its index, which counts complex numbers. */
    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer, 2 * index);
    }

    /** Returns the first number. */
    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    /** Returns a number by its index, which counts complex numbers. */
    public static FloatComplex get(float[] array, int index) {
        return new FloatComplex(FloatBuffer.wrap(array), 2 * index);
    }

    /** Returns the first number. */
    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Returns a number by its index, which counts complex numbers. */
    public static FloatComplex get(ByteBuffer buffer, int index) {
        return new FloatComplex(buffer.duplicate().clear().order(buffer.order()).asFloatBuffer(), 2 * index);
    }

    /** Returns the real part. */
    public float getReal() {
        return buffer.get(offset);
    }

    /** Sets the real part. */
    public void putReal(float real) {
        buffer.put(offset, real);
    }

    /** Returns the imaginary part. */
    public float getImag() {
        return buffer.get(offset + 1);
    }

    /** Sets the imaginary part. */
    public void putImag(float imag) {
        buffer.put(offset + 1, imag);
    }

    /** Returns a buffer that starts at this number. */
    public FloatBuffer getBuffer() {
        return buffer.slice(offset, buffer.limit() - offset);
    }
}
