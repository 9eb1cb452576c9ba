package mpi.internal.data;

/** An associative operation on the items of one datatype. */
public interface Reduction {
    /** The packed size of what the operation takes at a time. Data may be split only at multiples of it. */
    long unitBytes();

    boolean isCommutative();

    /** Sets {@code result} to {@code left op right}, item by item. The result may be either of the two. */
    void apply(Region left, Region right, Region result);
}
