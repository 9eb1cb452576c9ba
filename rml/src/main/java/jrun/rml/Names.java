package jrun.rml;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;

/** An immutable set of endpoints. It is kept as runs of neighbours, so that a usual one is small in any cluster. */
public final class Names {
    public static final Names NONE = new Names(new int[0]);

    /** Rising: the first of a run, the first after it, and so on. */
    private final int[] bounds;

    private Names(int[] bounds) {
        this.bounds = bounds;
    }

    public static Names of(Collection<Integer> names) {
        int[] sorted = new int[names.size()];
        int count = 0;
        for (int name : names) {
            sorted[count++] = name;
        }
        Arrays.sort(sorted);
        return ofSorted(sorted);
    }

    /** From {@code first} up to, but not including, {@code end}. */
    public static Names range(int first, int end) {
        return first < end ? new Names(new int[] {first, end}) : NONE;
    }

    /** Reads what {@link #bounds} gave. */
    public static Names ofBounds(List<Integer> bounds) {
        int[] array = new int[bounds.size()];
        Arrays.setAll(array, bounds::get);
        return checked(array);
    }

    static Names copyOf(BitSet bits) {
        return ofSorted(bits.stream().toArray());
    }

    static Names fromBytes(ByteBuffer bytes) {
        int[] bounds = new int[bytes.remaining() / Integer.BYTES];
        bytes.asIntBuffer().get(bounds);
        return checked(bounds);
    }

    byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(bounds.length * Integer.BYTES);
        bytes.asIntBuffer().put(bounds);
        return bytes.array();
    }

    /** For a message. */
    public List<Integer> bounds() {
        List<Integer> list = new ArrayList<>(bounds.length);
        for (int bound : bounds) {
            list.add(bound);
        }
        return list;
    }

    public Names plus(Collection<Integer> names) {
        List<Integer> all = toList();
        all.addAll(names);
        return of(all);
    }

    public boolean contains(int name) {
        int at = Arrays.binarySearch(bounds, name);
        return (at >= 0 ? at : -at) % 2 == 0;
    }

    public int size() {
        int size = 0;
        for (int run = 0; run < bounds.length; run += 2) {
            size += bounds[run + 1] - bounds[run];
        }
        return size;
    }

    public List<Integer> toList() {
        List<Integer> names = new ArrayList<>(size());
        for (int run = 0; run < bounds.length; run += 2) {
            for (int name = bounds[run]; name < bounds[run + 1]; name++) {
                names.add(name);
            }
        }
        return names;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Names names && Arrays.equals(bounds, names.bounds);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bounds);
    }

    @Override
    public String toString() {
        return toList().toString();
    }

    private static Names ofSorted(int[] names) {
        int[] bounds = new int[2 * names.length];
        int length = 0;
        for (int name : names) {
            if (length == 0 || name > bounds[length - 1]) {
                bounds[length] = name;
                length += 2;
            }
            bounds[length - 1] = name + 1;
        }
        return new Names(Arrays.copyOf(bounds, length));
    }

    private static Names checked(int[] bounds) {
        for (int i = 0; i < bounds.length; i++) {
            if (bounds.length % 2 != 0 || bounds[i] <= (i == 0 ? -1 : bounds[i - 1])) {
                throw new IllegalArgumentException("the runs of a set do not rise");
            }
        }
        return new Names(bounds);
    }
}
