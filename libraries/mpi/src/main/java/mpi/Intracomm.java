package mpi;

import java.nio.Buffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import mpi.internal.engine.Context;
import org.jspecify.annotations.Nullable;

/** A communicator, with the calls that make new ones. Those are collective, and never reorder ranks. */
public class Intracomm extends Comm {
    /** How often {@link #createGroup} has been called for each group and tag, by their hash. */
    private final Map<Long, Integer> groupCalls = new HashMap<>();

    Intracomm() {}

    @Override
    public Intracomm dup() throws MPIException {
        return (Intracomm) super.dup();
    }

    @Override
    public Intracomm dupWithInfo(@Nullable Info info) throws MPIException {
        return (Intracomm) super.dupWithInfo(info);
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return (Intracomm) super.iDup();
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    /**
     * Returns a communicator of the ranks that give the same colour, ordered by key and then by rank. For the colour
     * {@link MPI#UNDEFINED}, it is a null one.
     */
    public final Intracomm split(int colour, int key) throws MPIException {
        if (colour < 0 && colour != MPI.UNDEFINED) {
            throw error(MPI.ERR_ARG, "a colour must be 0 or more, or MPI.UNDEFINED, not " + colour);
        }
        return splitBy(colour, key);
    }

    /** Splits by host, for {@link #TYPE_SHARED}; or returns a null communicator, for {@link MPI#UNDEFINED}. */
    public final Intracomm splitType(int splitType, int key, @Nullable Info info) throws MPIException {
        if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
            throw error(MPI.ERR_ARG, "a split type must be Comm.TYPE_SHARED or MPI.UNDEFINED, not " + splitType);
        }
        long host = 0;
        String name = session().registry.host();
        for (int i = 0; i < name.length(); i++) {
            host = Context.mix(host, name.charAt(i));
        }
        return splitBy(splitType == TYPE_SHARED ? host >>> 1 : MPI.UNDEFINED, key);
    }

    /** Returns a communicator of a subgroup, or a null one for a rank outside it. All ranks call it. */
    public final Intracomm create(Group group) throws MPIException {
        return adopt(new Intracomm(), context().nextChildId(), membersOf(group), group.getRank());
    }

    /** Like {@link #create}, but only the group's members call it. The tag tells concurrent calls apart. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        long hash = Context.mix(~context().id(), arguments.tag(tag));
        for (int member : membersOf(group)) {
            hash = Context.mix(hash, member);
        }
        int call;
        synchronized (groupCalls) {
            call = groupCalls.getOrDefault(hash, 0);
            groupCalls.put(hash, call + 1);
        }
        return adopt(new Intracomm(), Context.mix(hash, call), group.members(), group.getRank());
    }

    /** Lays the first ranks out on a grid, in row-major order. The rest get a null communicator. */
    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        Grid grid = Grid.of(dims, periods, this);
        return adoptFirst(new CartComm(grid), grid.size());
    }

    /**
     * Lays the first ranks out as a graph. The rest get a null communicator.
     *
     * @param index for each node, how many edges it and those before it have
     * @param edges the neighbours of node 0, then those of node 1, and so on
     */
    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return adoptFirst(new GraphComm(Graphs.whole(index, edges, this), null), index.length);
    }

    /** Makes a graph of which any rank may give any edges: {@code degrees[i]} of them start at {@code sources[i]}. */
    public final GraphComm createDistGraph(
            int[] sources,
            int[] degrees,
            int[] destinations,
            int @Nullable [] weights,
            @Nullable Info info,
            boolean reorder)
            throws MPIException {
        return adoptFirst(
                new GraphComm(null, Graphs.distribute(sources, degrees, destinations, weights, this)), getSize());
    }

    /** Makes such a graph without weights. */
    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, @Nullable Info info, boolean reorder)
            throws MPIException {
        return createDistGraph(sources, degrees, destinations, null, info, reorder);
    }

    /** Makes a graph of which each rank gives its own incoming and outgoing edges. */
    public final GraphComm createDistGraphAdjacent(
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destWeights,
            @Nullable Info info,
            boolean reorder)
            throws MPIException {
        return adoptFirst(
                new GraphComm(null, Graphs.adjacent(sources, sourceWeights, destinations, destWeights, this)),
                getSize());
    }

    /** Makes such a graph without weights. */
    public final GraphComm createDistGraphAdjacent(
            int[] sources, int[] destinations, @Nullable Info info, boolean reorder) throws MPIException {
        return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
    }

    /** Gives each rank the reduction of the ranks up to and including itself. */
    public final void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        finish(blocking().scan(sendbuf, recvbuf, count, type, op, false));
    }

    /** Starts what {@link #scan(Object, Object, int, Datatype, Op) scan} does. */
    public final Request iScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(nonBlocking().scan(sendbuf, recvbuf, count, type, op, false));
    }

    /** Scans in place. */
    public final void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        finish(blocking().scan(buf, buf, count, type, op, false));
    }

    /** Starts what {@link #scan(Object, int, Datatype, Op) scan} does. */
    public final Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(nonBlocking().scan(buf, buf, count, type, op, false));
    }

    /** Gives each rank the reduction of the ranks before it. Rank 0's buffer is left alone. */
    public final void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        finish(blocking().scan(sendbuf, recvbuf, count, type, op, true));
    }

    /** Starts what {@link #exScan(Object, Object, int, Datatype, Op) exScan} does. */
    public final Request iExScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(nonBlocking().scan(sendbuf, recvbuf, count, type, op, true));
    }

    /** An exScan in place. */
    public final void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        finish(blocking().scan(buf, buf, count, type, op, true));
    }

    /** Starts what {@link #exScan(Object, int, Datatype, Op) exScan} does. */
    public final Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(nonBlocking().scan(buf, buf, count, type, op, true));
    }

    @Override
    Comm newUnboundCopy() {
        return new Intracomm();
    }

    /** Returns this rank if it is among the first so many, and otherwise UNDEFINED. */
    final int rankAmongFirst(int count) {
        return getRank() < count ? getRank() : MPI.UNDEFINED;
    }

    private <C extends Comm> C adoptFirst(C child, int count) {
        return adopt(child, context().nextChildId(), Arrays.copyOf(context().members(), count), rankAmongFirst(count));
    }

    private Intracomm splitBy(long colour, int key) {
        // A rank's key and number, as one long, sort in the order wanted.
        long[] own = {colour, (long) key << Integer.SIZE | getRank()};
        long[] all = new long[2 * getSize()];
        allGather(own, 2, MPI.LONG, all, 2, MPI.LONG);
        long[] order = new long[getSize()];
        int count = 0;
        for (int i = 0; i < all.length; i += 2) {
            if (all[i] == colour) {
                order[count++] = all[i + 1];
            }
        }
        Arrays.sort(order, 0, count);
        int[] members = new int[count];
        for (int i = 0; i < count; i++) {
            members[i] = context().members()[(int) order[i]];
        }
        int rank = colour == MPI.UNDEFINED ? MPI.UNDEFINED : Arrays.binarySearch(order, 0, count, own[1]);
        return adopt(new Intracomm(), context().nextChildId(), members, rank);
    }

    private int[] membersOf(@Nullable Group group) {
        if (group == null
                || group.isNull()
                || Group.difference(group, getGroup()).getSize() > 0) {
            throw error(MPI.ERR_GROUP, "the group is null, or has ranks that are not in the communicator");
        }
        return group.members();
    }
}
