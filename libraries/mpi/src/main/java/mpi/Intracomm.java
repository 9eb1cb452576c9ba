package mpi;

import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import mpi.internal.Failure;
import mpi.internal.comm.Contexts;
import mpi.internal.comm.Grid;
import mpi.internal.comm.Meetings;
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

    @Override
    public Intracomm shrink() throws MPIException {
        return (Intracomm) super.shrink();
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
        return derive(new Intracomm(), calls -> Contexts.of(calls, "create", membersOf(group)));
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
        int rank = group.getRank();
        return adopt(
                new Intracomm(),
                rank == MPI.UNDEFINED ? null : new Context(Context.mix(hash, call), group.members(), rank));
    }

    /** Lays the first ranks out on a grid, in row-major order. The rest get a null communicator. */
    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        Grid grid = gridOf(dims, periods);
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

    /**
     * Starts a job of so many ranks, and returns the intercommunicator to it once they have called {@code MPI.Init}.
     * Only the root's arguments count.
     *
     * @param command a jar, a source file, the parent's own main class, or any program
     * @param errcodes null, or an array for each new rank's error class
     */
    public final Intercomm spawn(
            @Nullable String command,
            String @Nullable [] argv,
            int maxprocs,
            @Nullable Info info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        return spawnMultiple(
                new String[] {command}, new String[][] {argv}, new int[] {maxprocs}, new Info[] {info}, root, errcodes);
    }

    /** Like {@link #spawn}, for several programs that share one COMM_WORLD. */
    public final Intercomm spawnMultiple(
            @Nullable String @Nullable [] commands,
            String @Nullable [] @Nullable [] argv,
            int @Nullable [] maxprocs,
            @Nullable Info @Nullable [] info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        int[] codes = errcodes == null ? new int[0] : errcodes;
        Arrays.fill(codes, MPI.ERR_SPAWN);
        Intercomm children = derive(
                new Intercomm(),
                local -> session()
                        .meetings
                        .spawn(local, arguments.rank(root), () -> programs(commands, argv, maxprocs, info)));
        Arrays.fill(codes, MPI.SUCCESS);
        return children;
    }

    /** Returns the name of a new port, at which this rank can {@link #accept} the ranks of its family or pool. */
    public static String openPort() throws MPIException {
        return MPI.attempt(meetings()::openPort);
    }

    /** The same; the Info changes nothing. */
    public static String openPort(@Nullable Info info) throws MPIException {
        return openPort();
    }

    /** Closes a port of this rank's. Those who wait there get an error. */
    public static void closePort(String name) throws MPIException {
        MPI.COMM_WORLD.perform(() -> meetings().closePort(name));
    }

    /** Waits for a {@link #connect} to the root's port, and returns the intercommunicator. Collective. */
    public final Intercomm accept(@Nullable String port, int root) throws MPIException {
        return derive(
                new Intercomm(), local -> session().meetings.accept(local, arguments.rank(root), String.valueOf(port)));
    }

    /** The same; the Info changes nothing. */
    public final Intercomm accept(@Nullable String port, @Nullable Info info, int root) throws MPIException {
        return accept(port, root);
    }

    /** Waits until the port that the root names accepts, and returns the intercommunicator. Collective. */
    public final Intercomm connect(@Nullable String port, int root) throws MPIException {
        return derive(
                new Intercomm(),
                local -> session().meetings.connect(local, arguments.rank(root), String.valueOf(port)));
    }

    /** The same; the Info changes nothing. */
    public final Intercomm connect(@Nullable String port, @Nullable Info info, int root) throws MPIException {
        return connect(port, root);
    }

    /** Lets the family or pool find a port under a name, until this rank finalizes. */
    public static void publishName(String service, String port) throws MPIException {
        MPI.COMM_WORLD.perform(() -> meetings().publish(service, port));
    }

    /** The same; the Info changes nothing. */
    public static void publishName(String service, @Nullable Info info, String port) throws MPIException {
        publishName(service, port);
    }

    /** Takes back a name that this job has published. */
    public static void unpublishName(String service, String port) throws MPIException {
        MPI.COMM_WORLD.perform(() -> meetings().unpublish(service));
    }

    /** The same; the Info changes nothing. */
    public static void unpublishName(String service, @Nullable Info info, String port) throws MPIException {
        unpublishName(service, port);
    }

    /** Returns the port that has been published under a name, or fails at once with {@link MPI#ERR_NAME}. */
    public static String lookupName(String service) throws MPIException {
        return MPI.attempt(() -> meetings().lookUp(service));
    }

    /** The same; the Info changes nothing. */
    public static String lookupName(String service, @Nullable Info info) throws MPIException {
        return lookupName(service);
    }

    @Override
    Comm newUnboundCopy() {
        return new Intracomm();
    }

    final Grid gridOf(int[] dims, boolean[] periods) {
        return attempt(() -> Grid.of(dims, periods, getSize()));
    }

    /** Returns this rank if it is among the first so many, and otherwise UNDEFINED. */
    final int rankAmongFirst(int count) {
        return getRank() < count ? getRank() : MPI.UNDEFINED;
    }

    private <C extends Comm> C adoptFirst(C child, int count) {
        return derive(
                child,
                calls -> Contexts.of(
                        calls,
                        "the making of a topology",
                        Arrays.copyOf(context().members(), count)));
    }

    private Intracomm splitBy(long colour, int key) {
        return derive(new Intracomm(), calls -> Contexts.split(calls, colour, key));
    }

    private static Meetings meetings() {
        return MPI.COMM_WORLD.session().meetings;
    }

    private static List<Meetings.Program> programs(
            @Nullable String @Nullable [] commands,
            String @Nullable [] @Nullable [] argv,
            int @Nullable [] counts,
            @Nullable Info @Nullable [] info) {
        if (commands == null || counts == null || commands.length == 0 || counts.length < commands.length) {
            throw Failure.Kind.ARGUMENT.because("a spawn needs commands, and a number of ranks for each");
        }
        List<Meetings.Program> programs = new ArrayList<>();
        for (int i = 0; i < commands.length; i++) {
            String[] own = argv == null || i >= argv.length ? null : argv[i];
            // Programs that were translated from C end the arguments with a null.
            List<String> words = Stream.concat(Stream.of(commands[i]), own == null ? Stream.empty() : Stream.of(own))
                    .takeWhile(Objects::nonNull)
                    .toList();
            Info keys = new Info();
            keys.putAll(info == null || i >= info.length ? null : info[i]);
            programs.add(new Meetings.Program(counts[i], words, keys.snapshot()));
        }
        return programs;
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
