package mpi;

import java.util.Arrays;
import mpi.internal.comm.Groups;

/** An ordered set of processes. Making one involves no other rank. */
public class Group {
    /** Process numbers. */
    final int[] members;

    Group(int[] members) {
        this.members = members;
    }

    /** Returns the number of members. */
    public int Size() throws MPIException {
        return members.length;
    }

    /** Returns this process's rank in the group, or {@link MPI#UNDEFINED} if it is no member. */
    public int Rank() throws MPIException {
        return MPI.outward(Groups.rankOf(members, MPI.session().registry.self()));
    }

    /** Does nothing. */
    public void free() {}

    /**
     * Returns the ranks in the second group of some members of the first; {@link MPI#UNDEFINED} for those not in it.
     */
    public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Arrays.stream(MPI.attempt(() -> Groups.translate(group1.members, ranks1, group2.members)))
                .map(MPI::outward)
                .toArray();
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} for the same members in another order, or {@link MPI#UNEQUAL}. */
    public static int Compare(Group group1, Group group2) throws MPIException {
        return switch (Groups.compare(group1.members, group2.members)) {
            case IDENTICAL -> MPI.IDENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    /** Returns the first group, followed by the rest of the second. */
    public static Group Union(Group group1, Group group2) throws MPIException {
        return new Group(Groups.union(group1.members, group2.members));
    }

    /** Returns the members of the first group that are in the second. */
    public static Group Intersection(Group group1, Group group2) throws MPIException {
        return new Group(Groups.intersection(group1.members, group2.members));
    }

    /** Returns the members of the first group that are not in the second. */
    public static Group Difference(Group group1, Group group2) throws MPIException {
        return new Group(Groups.difference(group1.members, group2.members));
    }

    /** Returns the group of these ranks, in this order. */
    public Group Incl(int[] ranks) throws MPIException {
        return new Group(MPI.attempt(() -> Groups.including(members, ranks)));
    }

    /** Returns the group without these ranks. */
    public Group Excl(int[] ranks) throws MPIException {
        return Difference(this, Incl(ranks));
    }

    /** Like {@link #Incl}, for ranges of the form {@code {first, last, stride}}. */
    public Group Range_incl(int[][] ranges) throws MPIException {
        return new Group(MPI.attempt(() -> Groups.includingRanges(members, ranges)));
    }

    /** Like {@link #Excl}, for ranges of the form {@code {first, last, stride}}. */
    public Group Range_excl(int[][] ranges) throws MPIException {
        return Difference(this, Range_incl(ranges));
    }
}
