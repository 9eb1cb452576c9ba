package mpi.internal.data;

/**
 * The two spans of a layout: where its data lies, and where a resize has put its bounds. Without a resize, the bounds
 * are those of the data, padded to the alignment of its widest primitive, as a C struct would be.
 */
record Bounds(long dataStart, long dataEnd, int alignment, boolean resized, long setLower, long setUpper) {
    static final Bounds NONE = new Bounds(0, 0, 1, false, 0, 0);

    static Bounds ofPrimitive(int bytes) {
        return new Bounds(0, bytes, bytes, false, 0, 0);
    }

    long lower() {
        return resized ? setLower : dataStart;
    }

    long extent() {
        return resized ? setUpper - setLower : (dataEnd - dataStart + alignment - 1) & -alignment;
    }

    Bounds resize(long lower, long extent) {
        return new Bounds(dataStart, dataEnd, alignment, true, lower, lower + extent);
    }

    Bounds shift(long by) {
        long dataShift = isEmpty() ? 0 : by;
        return new Bounds(
                Math.addExact(dataStart, dataShift),
                Math.addExact(dataEnd, dataShift),
                alignment,
                resized,
                Math.addExact(setLower, by),
                Math.addExact(setUpper, by));
    }

    Bounds union(Bounds other) {
        Bounds data = isEmpty() ? other : this;
        Bounds moreData = other.isEmpty() ? this : other;
        Bounds set = resized ? this : other;
        Bounds moreSet = other.resized ? other : this;
        return new Bounds(
                Math.min(data.dataStart, moreData.dataStart),
                Math.max(data.dataEnd, moreData.dataEnd),
                Math.max(alignment, other.alignment),
                resized || other.resized,
                Math.min(set.setLower, moreSet.setLower),
                Math.max(set.setUpper, moreSet.setUpper));
    }

    private boolean isEmpty() {
        return dataStart == dataEnd;
    }
}
