package mpi.internal.engine;

/**
 * A communicator's private space of messages, and who is in it.
 *
 * <p>A new context's id is a 64-bit hash of its parent's id and its place among the parent's collective calls. Every
 * member computes the same one, so making a communicator takes no agreement, and threads cannot race for an id.
 */
public final class Context {
    public static final int ANY_SOURCE = -1;
    public static final int ANY_TAG = -1;
    public static final int PROC_NULL = -2;

    private final long id;
    private final int[] members;
    private final int rank;
    private volatile String name = "";
    private long collectives;

    /** The members are ranks in the job, and the array is not copied. */
    public Context(long id, int[] members, int rank) {
        this.id = id;
        this.members = members;
        this.rank = rank;
    }

    /** Mixes a value into a hash with the finalizer of SplitMix64. */
    public static long mix(long hash, long value) {
        long z = hash + (value + 1) * 0x9E3779B97F4A7C15L;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    public long id() {
        return id;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return members.length;
    }

    /** The caller must not change the array. */
    public int[] members() {
        return members;
    }

    public String name() {
        return name;
    }

    public void rename(String newName) {
        name = newName;
    }

    /** The tag of the collective call that is next. It is below ANY_TAG, so no receive of a user's matches it. */
    public int collectiveTag() {
        return ANY_TAG - 1 - (int) (collectives & 0x3FFFFFFF);
    }

    public void countCollective() {
        collectives++;
    }

    /** A collective call. */
    public long nextChildId() {
        return mix(id, collectives++);
    }

    /** Writes {@code rank 3 with tag 7 on MPI_COMM_WORLD}. */
    String describe(int peer, int tag) {
        String who = peer == ANY_SOURCE ? "any rank" : "rank " + peer;
        if (peer >= 0 && members[peer] != peer) {
            who += " (" + members[peer] + " in the job)";
        }
        String what = tag < ANY_TAG ? " in a collective" : tag == ANY_TAG ? " with any tag" : " with tag " + tag;
        return who + what + " on " + (name.isEmpty() ? "an unnamed communicator of " + size() : name);
    }
}
