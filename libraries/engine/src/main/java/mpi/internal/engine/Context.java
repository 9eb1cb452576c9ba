package mpi.internal.engine;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import mpi.internal.connect.PeerRegistry;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's private space of messages, and who is in it. Members are named by their process numbers.
 *
 * <p>A new context's id is a 64-bit hash of its parent's id and its place among the parent's collective calls. Every
 * member computes the same one, so making a communicator takes no agreement, and threads cannot race for an id.
 *
 * <p>That of an intercommunicator addresses the remote group. Its collectives run in {@link #whole}, which has both.
 */
public final class Context {
    public static final int ANY_SOURCE = -1;
    public static final int ANY_TAG = -1;
    public static final int PROC_NULL = -2;

    /** What the root itself gives as the root, on an intercommunicator. */
    public static final int ROOT = -4;

    public static final int UNDEFINED = -32766;

    private final long id;
    private final int[] members;
    private final int[] localMembers;
    private final int rank;
    private final Context whole;
    private volatile String name = "";
    private long collectives;
    private String latestCollective = "";
    private int agreements;

    /** If the engine answers its messages, as even a rank that is stuck does: what each tag means to the user. */
    private List<String> served = List.of();

    // Under the engine's lock.
    Set<Integer> acknowledged = Set.of();
    boolean revocationPassedOn;

    /** The array is not copied. */
    public Context(long id, int[] members, int rank) {
        this(id, members, members, rank, null);
    }

    private Context(long id, int[] members, int[] localMembers, int rank, @Nullable Context whole) {
        this.id = id;
        this.members = members;
        this.localMembers = localMembers;
        this.rank = rank;
        this.whole = whole == null ? this : whole;
    }

    /** In {@link #whole}, the group with the lower first member comes first. */
    public static Context between(long id, int[] local, int rank, int[] remote) {
        boolean first = local[0] < remote[0];
        Context whole =
                new Context(id, first ? join(local, remote) : join(remote, local), first ? rank : remote.length + rank);
        return new Context(id, remote, local, rank, whole);
    }

    public static int[] join(int[] first, int[] second) {
        int[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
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

    /** How many ranks it addresses. */
    public int size() {
        return members.length;
    }

    /** Those whom it addresses. The caller must not change the array. */
    public int[] members() {
        return members;
    }

    /** The group that this rank is in. The caller must not change the array. */
    public int[] localMembers() {
        return localMembers;
    }

    public boolean isInter() {
        return whole != this;
    }

    public Context whole() {
        return whole;
    }

    /** Whether this rank is the root of a collective call that names that root. */
    public boolean isRoot(int root) {
        return root == (isInter() ? ROOT : rank);
    }

    public String name() {
        return whole.name;
    }

    public void rename(String newName) {
        whole.name = newName;
    }

    public Context withId(long newId) {
        return isInter() ? between(newId, localMembers, rank, members) : new Context(newId, members, rank);
    }

    public void markServed(List<String> meanings) {
        served = meanings;
    }

    boolean isServed() {
        return !served.isEmpty();
    }

    /** The tag of the collective call that is next. It is below ANY_TAG, so no receive of a user's matches it. */
    public int collectiveTag() {
        return ANY_TAG - 1 - (int) (whole.collectives & 0x3FFFFFFF);
    }

    /** For the messages about a wait in it. */
    public void nameCollective(String call) {
        whole.latestCollective = call;
    }

    public void countCollective() {
        whole.collectives++;
    }

    /** A collective call. */
    public long nextChildId() {
        return mix(id, whole.collectives++);
    }

    /** Agreements are counted apart, since the ranks may be out of step in their collectives after a failure. */
    public int nextAgreement() {
        return whole.agreements++;
    }

    /** Writes {@code rank 3 with tag 7 on MPI_COMM_WORLD}. */
    String describe(int peer, int tag, PeerRegistry registry) {
        String what = isServed()
                ? " about " + served.get(tag)
                : tag < ANY_TAG ? " in a collective" : tag == ANY_TAG ? " with any tag" : " with tag " + tag;
        return describe(peer, registry) + what + " on " + title();
    }

    /** Writes {@code tag 7 from rank 3}, and names the communicator unless it is the usual one. */
    String explain(String preposition, int peer, int tag, PeerRegistry registry) {
        String who = describe(peer, registry);
        String where = name().equals("MPI_COMM_WORLD") ? "" : " on " + title();
        if (isServed()) {
            return served.get(tag) + " " + preposition + " " + who + where;
        } else if (tag < ANY_TAG) {
            return who + " in " + (tag == collectiveTag() ? whole.latestCollective : "a non-blocking collective")
                    + where;
        }
        return (tag == ANY_TAG ? "any tag" : "tag " + tag) + " " + preposition + " " + who + where;
    }

    private String describe(int peer, PeerRegistry registry) {
        if (peer < 0) {
            return "any rank";
        }
        int inJob = registry.rankOf(members[peer]);
        if (inJob < 0) {
            return registry.nameOf(members[peer]);
        }
        return "rank " + peer + (inJob == peer ? "" : " (" + inJob + " in the job)");
    }

    private String title() {
        return name().isEmpty() ? "an unnamed communicator of " + size() : name();
    }
}
