package mpi;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's ranks. Making one involves no other rank. */
public final class Group implements Freeable {
    private static final int NOBODY = -1;

    /** This process's rank in the job; the empty group has no use for it. */
    private final int self;

    /** Ranks in the job; null once freed. */
    private int @Nullable [] members;

    Group(int[] members, int self) {
        this.members = members;
        this.self = self;
    }

    static Group newEmpty() {
        return new Group(new int[0], NOBODY);
    }

    /** Returns the number of members. */
    public int getSize() throws MPIException {
        return members().length;
    }

    /** Returns this process's rank in the group, or {@link MPI#UNDEFINED} if it is no member. */
    public int getRank() throws MPIException {
        int[] all = members();
        for (int rank = 0; rank < all.length; rank++) {
            if (all[rank] == self) {
                return rank;
            }
        }
        return MPI.UNDEFINED;
    }

    @Override
    public void free() throws MPIException {
        members();
        members = equals(MPI.GROUP_EMPTY) ? members : null;
    }

    /** Returns whether this has been freed. */
    public boolean isNull() {
        return members == null;
    }

    /**
     * Returns the ranks in the second group of some members of the first; {@link MPI#UNDEFINED} for those not in it.
     */
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        Map<Integer, Integer> places = new HashMap<>();
        for (int member : group2.members()) {
            places.put(member, places.size());
        }
        int[] ranks = new int[ranks1.length];
        for (int i = 0; i < ranks.length; i++) {
            ranks[i] = ranks1[i] == MPI.PROC_NULL
                    ? MPI.PROC_NULL
                    : places.getOrDefault(group1.member(ranks1[i]), MPI.UNDEFINED);
        }
        return ranks;
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} for the same members in another order, or {@link MPI#UNEQUAL}. */
    public static int compare(Group group1, Group group2) throws MPIException {
        if (Arrays.equals(group1.members(), group2.members())) {
            return MPI.IDENT;
        }
        return group1.asSet().equals(group2.asSet()) ? MPI.SIMILAR : MPI.UNEQUAL;
    }

    /** Returns the first group, followed by the rest of the second. */
    public static Group union(Group group1, Group group2) throws MPIException {
        int[] rest = difference(group2, group1).members();
        int[] all = Arrays.copyOf(group1.members(), group1.getSize() + rest.length);
        System.arraycopy(rest, 0, all, group1.getSize(), rest.length);
        return new Group(all, Math.max(group1.self, group2.self));
    }

    /** Returns the members of the first group that are in the second. */
    public static Group intersection(Group group1, Group group2) throws MPIException {
        return group1.filter(group2.asSet(), true);
    }

    /** Returns the members of the first group that are not in the second. */
    public static Group difference(Group group1, Group group2) throws MPIException {
        return group1.filter(group2.asSet(), false);
    }

    /** Returns the group of these ranks, in this order. */
    public Group incl(int[] ranks) throws MPIException {
        int[] chosen = new int[ranks.length];
        BitSet seen = new BitSet();
        for (int i = 0; i < ranks.length; i++) {
            chosen[i] = member(ranks[i]);
            if (seen.get(ranks[i])) {
                throw MPI.error(MPI.ERR_RANK, "rank " + ranks[i] + " is listed twice");
            }
            seen.set(ranks[i]);
        }
        return new Group(chosen, self);
    }

    /** Returns the group without these ranks. */
    public Group excl(int[] ranks) throws MPIException {
        return difference(this, incl(ranks));
    }

    /** Like {@link #incl}, for ranges of the form {@code {first, last, stride}}. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        // One rank more than the group has must be a repeat or out of range, and incl says which.
        int[] ranks = new int[getSize() + 1];
        int count = 0;
        for (int[] range : ranges) {
            if (range.length != 3 || range[2] == 0) {
                throw MPI.error(MPI.ERR_ARG, Arrays.toString(range) + " is not a first rank, a last rank and a stride");
            }
            long direction = Integer.signum(range[2]);
            for (long rank = range[0]; direction * (range[1] - rank) >= 0 && count < ranks.length; rank += range[2]) {
                ranks[count++] = (int) rank;
            }
        }
        return incl(Arrays.copyOf(ranks, count));
    }

    /** Like {@link #excl}, for ranges of the form {@code {first, last, stride}}. */
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return difference(this, rangeIncl(ranges));
    }

    int[] members() {
        if (members == null) {
            throw MPI.error(MPI.ERR_GROUP, "the group has been freed");
        }
        return members;
    }

    private int member(int rank) {
        if (rank < 0 || rank >= getSize()) {
            throw MPI.error(MPI.ERR_RANK, "there is no rank " + rank + " in a group of size " + getSize());
        }
        return members()[rank];
    }

    private BitSet asSet() {
        BitSet set = new BitSet();
        Arrays.stream(members()).forEach(set::set);
        return set;
    }

    private Group filter(BitSet others, boolean wanted) {
        int[] kept = new int[getSize()];
        int count = 0;
        for (int member : members()) {
            if (others.get(member) == wanted) {
                kept[count++] = member;
            }
        }
        return new Group(Arrays.copyOf(kept, count), self);
    }
}
