package mpi;

import mpi.internal.comm.Groups;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. Making one involves no other rank. */
public final class Group implements Freeable {
    private static final int NOBODY = -1;

    /** This process's number; the empty group has no use for it. */
    private final int self;

    /** Process numbers; null once freed. */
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
        return Groups.rankOf(members(), self);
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
        return MPI.attempt(() -> Groups.translate(group1.members(), ranks1, group2.members()));
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} for the same members in another order, or {@link MPI#UNEQUAL}. */
    public static int compare(Group group1, Group group2) throws MPIException {
        return switch (Groups.compare(group1.members(), group2.members())) {
            case IDENTICAL -> MPI.IDENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    /** Returns the first group, followed by the rest of the second. */
    public static Group union(Group group1, Group group2) throws MPIException {
        return new Group(Groups.union(group1.members(), group2.members()), Math.max(group1.self, group2.self));
    }

    /** Returns the members of the first group that are in the second. */
    public static Group intersection(Group group1, Group group2) throws MPIException {
        return new Group(Groups.intersection(group1.members(), group2.members()), group1.self);
    }

    /** Returns the members of the first group that are not in the second. */
    public static Group difference(Group group1, Group group2) throws MPIException {
        return new Group(Groups.difference(group1.members(), group2.members()), group1.self);
    }

    /** Returns the group of these ranks, in this order. */
    public Group incl(int[] ranks) throws MPIException {
        return new Group(MPI.attempt(() -> Groups.including(members(), ranks)), self);
    }

    /** Returns the group without these ranks. */
    public Group excl(int[] ranks) throws MPIException {
        return difference(this, incl(ranks));
    }

    /** Like {@link #incl}, for ranges of the form {@code {first, last, stride}}. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return new Group(MPI.attempt(() -> Groups.includingRanges(members(), ranges)), self);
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
}
