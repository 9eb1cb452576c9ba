package jrun.rml;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;

/** An immutable set of endpoints. It takes a bit per endpoint, so it can travel in every broadcast. */
public final class Names {
    public static final Names NONE = new Names(new BitSet());

    private final BitSet bits;

    private Names(BitSet bits) {
        this.bits = bits;
    }

    public static Names of(Collection<Integer> names) {
        BitSet bits = new BitSet();
        for (int name : names) {
            bits.set(name);
        }
        return new Names(bits);
    }

    /** From {@code first} up to, but not including, {@code end}. */
    public static Names range(int first, int end) {
        BitSet bits = new BitSet();
        bits.set(first, end);
        return new Names(bits);
    }

    static Names copyOf(BitSet bits) {
        return new Names((BitSet) bits.clone());
    }

    static Names fromBytes(ByteBuffer bytes) {
        return new Names(BitSet.valueOf(bytes));
    }

    byte[] toBytes() {
        return bits.toByteArray();
    }

    public Names plus(Collection<Integer> names) {
        BitSet more = (BitSet) bits.clone();
        names.forEach(more::set);
        return new Names(more);
    }

    public boolean contains(int name) {
        return bits.get(name);
    }

    public List<Integer> toList() {
        List<Integer> names = new ArrayList<>(bits.cardinality());
        for (int name = bits.nextSetBit(0); name >= 0; name = bits.nextSetBit(name + 1)) {
            names.add(name);
        }
        return names;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Names names && bits.equals(names.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    @Override
    public String toString() {
        return bits.toString();
    }
}
