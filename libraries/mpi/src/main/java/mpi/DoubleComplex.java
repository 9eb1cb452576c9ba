package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** A view of one {@link MPI#DOUBLE_COMPLEX} in an array or buffer: a real part, and then an imaginary one. */
public final class DoubleComplex {
    private final DoubleBuffer buffer;
    private final int offset;

    private DoubleComplex(DoubleBuffer buffer, int offset) {
        this.buffer = buffer;
        this.offset = offset;
    }

    /** Returns the first number. */
    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    /** Returns a number by its index, which counts complex numbers. */
    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(buffer, 2 * index);
    }

    /** Returns the first number. */
    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    /** Returns a number by its index, which counts complex numbers. */
    public static DoubleComplex get(double[] array, int index) {
        return new DoubleComplex(DoubleBuffer.wrap(array), 2 * index);
    }

    /** Returns the first number. */
    public static DoubleComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Returns a number by its index, which counts complex numbers. */
    public static DoubleComplex get(ByteBuffer buffer, int index) {
        return new DoubleComplex(
                buffer.duplicate().clear().order(buffer.order()).asDoubleBuffer(), 2 * index);
    }

    /** Returns the real part. */
    public double getReal() {
        return buffer.get(offset);
    }

    /** Sets the real part. */
    public void putReal(double real) {
        buffer.put(offset, real);
    }

    /** Returns the imaginary part. */
    public double getImag() {
        return buffer.get(offset + 1);
    }

    /** Sets the imaginary part. */
    public void putImag(double imag) {
        buffer.put(offset + 1, imag);
    }

    /** Returns a buffer that starts at this number. */
    public DoubleBuffer getBuffer() {
        return buffer.slice(offset, buffer.limit() - offset);
    }
}
