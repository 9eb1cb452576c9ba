package mpi;

import org.jspecify.annotations.Nullable;

/** A number of elements that may be too large for an {@code int}. */
@SuppressWarnings({"rawtypes", "ComparableType"}) // Programs compare it with any Object.
public final class Count implements Comparable {
    private long count;

    /** Wraps a number. */
    public Count(long count) {
        this.count = count;
    }

    /** Returns the number. */
    public long getCount() {
        return count;
    }

    /** Changes the number. */
    public void setCount(long count) {
        this.count = count;
    }

    @Override
    public int compareTo(Object other) {
        return Long.compare(count, ((Count) other).count);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Count that && count == that.count;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(count);
    }
}
