package mpi;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import mpi.internal.collective.Exchange;
import mpi.internal.collective.Immediate;
import mpi.internal.comm.Contexts;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import mpi.internal.engine.Receive;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks with a space of messages of its own.
 *
 * <p>A buffer is a one-dimensional array of the datatype's elements. With {@link MPI#OBJECT} it is any array of
 * serializable objects, such as the rows of a {@code double[][]}, and a receive stores new objects in it.
 */
public class Comm implements Cloneable {
    /** What {@link Cartcomm#Shift} gives off an edge in MPJ Express. It works as PROC_NULL. */
    static final int OFF_THE_EDGE = -1;

    private final Map<Integer, Integer> attributes = new ConcurrentHashMap<>();
    private @Nullable Context context;
    private @Nullable Immediate collectives;

    Comm(@Nullable Context context) {
        this.context = context;
    }

    /** Returns the number of ranks; for an {@link Intercomm}, those of the local group. */
    public int Size() throws MPIException {
        return context().localMembers().length;
    }

    /** Returns this rank's number, from 0. */
    public int Rank() throws MPIException {
        return context().rank();
    }

    /** Returns the ranks as a group. */
    public Group Group() throws MPIException {
        return new Group(context().localMembers());
    }

    /** Like {@link Group#Compare}, but two communicators with identical groups are only {@link MPI#CONGRUENT}. */
    public static int Compare(Comm comm1, Comm comm2) throws MPIException {
        int groups = Math.max(
                Group.Compare(comm1.Group(), comm2.Group()),
                Group.Compare(
                        new Group(comm1.context().members()),
                        new Group(comm2.context().members())));
        return groups == MPI.IDENT && !comm1.equals(comm2) ? MPI.CONGRUENT : groups;
    }

    /** Gives up the communicator. The predefined ones stay as they are. */
    public void Free() throws MPIException {
        if (!equals(MPI.COMM_WORLD) && !equals(MPI.COMM_SELF)) {
            context = null;
        }
    }

    /** Returns whether it has been freed. */
    public boolean Is_null() {
        return context == null;
    }

    /** Returns a communicator with the same ranks and topology, and separate messages. Collective. */
    @Override
    public Object clone() {
        return with(MPI.attempt(() -> Contexts.duplicate(collectives())));
    }

    /** Returns whether this is an {@link Intercomm}. */
    public boolean Test_inter() throws MPIException {
        return context().isInter();
    }

    /** Returns {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}. */
    public int Topo_test() throws MPIException {
        return MPI.UNDEFINED;
    }

    /** Ends the whole job with this status, and does not return. */
    public void Abort(int errorcode) throws MPIException {
        MPI.session().registry.abort(errorcode, "the application called Comm.Abort");
    }

    /** Joins two groups, whose leaders are both in this communicator. Each group calls it collectively. */
    public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag) throws MPIException {
        int remote = localComm.member(localLeader) == localComm.Rank() ? member(remoteLeader) : 0;
        return new Intercomm(MPI.attempt(() -> MPI.session()
                .meetings
                .between(localComm.collectives(), localLeader, this::context, remote, checkedTag(tag))));
    }

    /** Returns an attribute, or null if it is not set. {@link MPI#TAG_UB}, {@link MPI#HOST} and {@link MPI#IO} are. */
    public @Nullable Integer Attr_get(int keyval) throws MPIException {
        Map<Integer, Integer> predefined =
                Map.of(MPI.TAG_UB, Integer.MAX_VALUE, MPI.HOST, MPI.PROC_NULL, MPI.IO, MPI.ANY_SOURCE);
        return attributes.getOrDefault(keyval, predefined.get(keyval));
    }

    /** For class files of MPJ Express. The build takes the suffix off, which no source could do. */
    public @Nullable Object Attr_get$object(int keyval) {
        return Attr_get(keyval);
    }

    /** The same for those of mpiJava. */
    public int Attr_get$int(int keyval) {
        return Objects.requireNonNullElse(Attr_get(keyval), MPI.UNDEFINED);
    }

    /** Sets an attribute. */
    public void Attr_put(int keyval, int value) throws MPIException {
        attributes.put(keyval, value);
    }

    /** Removes an attribute. */
    public void Attr_delete(int keyval) throws MPIException {
        attributes.remove(keyval);
    }

    /** The same as {@link MPI#Errorhandler_set}. */
    public void Errhandler_set(Errhandler handler) throws MPIException {
        MPI.Errorhandler_set(handler);
    }

    /** The same as {@link MPI#Errorhandler_get}. */
    public Errhandler Errorhandler_get() throws MPIException {
        return MPI.Errorhandler_get();
    }

    /** Sends a message, and returns when the buffer may be reused. */
    public void Send(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        sending(Transfer.Mode.STANDARD, new Items(buf, offset, count, datatype), dest, tag)
                .start()
                .await();
    }

    /** Starts what {@link #Send} does. */
    public Request Isend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Request(sending(Transfer.Mode.STANDARD, new Items(buf, offset, count, datatype), dest, tag)
                .startDetached());
    }

    /** Makes a persistent request for what {@link #Send} does. */
    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(sending(Transfer.Mode.STANDARD, new Items(buf, offset, count, datatype), dest, tag));
    }

    /** Sends a message, and returns only once a receive has matched it. */
    public void Ssend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        sending(Transfer.Mode.SYNCHRONOUS, new Items(buf, offset, count, datatype), dest, tag)
                .start()
                .await();
    }

    /** Starts what {@link #Ssend} does. */
    public Request Issend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Request(sending(Transfer.Mode.SYNCHRONOUS, new Items(buf, offset, count, datatype), dest, tag)
                .startDetached());
    }

    /** Makes a persistent request for what {@link #Ssend} does. */
    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(sending(Transfer.Mode.SYNCHRONOUS, new Items(buf, offset, count, datatype), dest, tag));
    }

    /** Sends a copy of a message, without waiting. */
    public void Bsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        sending(Transfer.Mode.BUFFERED, new Items(buf, offset, count, datatype), dest, tag)
                .start()
                .await();
    }

    /** Starts what {@link #Bsend} does. */
    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Request(sending(Transfer.Mode.BUFFERED, new Items(buf, offset, count, datatype), dest, tag)
                .startDetached());
    }

    /** Makes a persistent request for what {@link #Bsend} does. */
    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(sending(Transfer.Mode.BUFFERED, new Items(buf, offset, count, datatype), dest, tag));
    }

    /** The same as {@link #Send}. */
    public void Rsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        sending(Transfer.Mode.STANDARD, new Items(buf, offset, count, datatype), dest, tag)
                .start()
                .await();
    }

    /** Starts what {@link #Rsend} does. */
    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Request(sending(Transfer.Mode.STANDARD, new Items(buf, offset, count, datatype), dest, tag)
                .startDetached());
    }

    /** Makes a persistent request for what {@link #Rsend} does. */
    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(sending(Transfer.Mode.STANDARD, new Items(buf, offset, count, datatype), dest, tag));
    }

    /** Waits for a message of at most {@code count} items. */
    public Status Recv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        return receiving(new Items(buf, offset, count, datatype), source, tag)
                .start()
                .await();
    }

    /** Starts what {@link #Recv} does. */
    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        return new Request(
                receiving(new Items(buf, offset, count, datatype), source, tag).startDetached());
    }

    /** Makes a persistent request for what {@link #Recv} does. */
    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        return new Prequest(receiving(new Items(buf, offset, count, datatype), source, tag));
    }

    /** Sends and receives at once, so that ranks in a ring cannot block each other. */
    public Status Sendrecv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        return swap(
                new Items(sendbuf, sendoffset, sendcount, sendtype),
                dest,
                sendtag,
                receiving(new Items(recvbuf, recvoffset, recvcount, recvtype), source, recvtag));
    }

    /** A {@link #Sendrecv} with one buffer. */
    public Status Sendrecv_replace(
            @Nullable Object buf,
            int offset,
            int count,
            Datatype datatype,
            int dest,
            int sendtag,
            int source,
            int recvtag)
            throws MPIException {
        return Sendrecv(buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
    }

    /** Waits for a matching message, and describes it without receiving it. */
    public Status Probe(int source, int tag) throws MPIException {
        return new Status(MPI.attempt(() -> MPI.engine()
                .finish(MPI.engine().probe(Receive.Mode.PROBE, context(), source(source), wantedTag(tag)))));
    }

    /** Like {@link #Probe}, but returns null instead of waiting. */
    public @Nullable Status Iprobe(int source, int tag) throws MPIException {
        Receive found = MPI.engine().peek(Receive.Mode.PROBE, context(), source(source), wantedTag(tag));
        MPI.check(found == null ? null : found.failure());
        return found == null ? null : new Status(found);
    }

    /** Returns how many bytes {@link #Pack} writes. For objects, that is known only once they are packed. */
    public int Pack_size(int count, Datatype datatype) throws MPIException {
        return Math.toIntExact(count * datatype.layout.size());
    }

    /** Packs items at a position, to be sent as {@link MPI#PACKED}, and returns the position after them. */
    public int Pack(@Nullable Object buf, int offset, int count, Datatype datatype, byte[] packed, int position)
            throws MPIException {
        Region data = new Items(buf, offset, count, datatype).toSend();
        int length = Math.toIntExact(data.size());
        int start = datatype.holdsObjects() ? Pack(new int[] {length}, 0, 1, MPI.INT, packed, position) : position;
        data.copyTo(new Items(packed, start, length, MPI.BYTE).region());
        return start + length;
    }

    /** The same, as MPJ Express has it. */
    public int Pack(@Nullable Object buf, int offset, int count, Datatype datatype, mpjbuf.Buffer packed, int position)
            throws MPIException {
        return Pack(buf, offset, count, datatype, packed.array(), position);
    }

    /** The reverse of Pack. */
    public int Unpack(byte[] packed, int position, @Nullable Object buf, int offset, int count, Datatype datatype)
            throws MPIException {
        Items items = new Items(buf, offset, count, datatype);
        int[] length = {Pack_size(count, datatype)};
        int start = datatype.holdsObjects() ? Unpack(packed, position, length, 0, 1, MPI.INT) : position;
        Region data = new Items(packed, start, length[0], MPI.BYTE).region();
        if (datatype.holdsObjects()) {
            items.store(data.toBytes());
        } else {
            data.copyTo(items.region());
        }
        return start + length[0];
    }

    /** The same, as MPJ Express has it. */
    public int Unpack(
            mpjbuf.Buffer packed, int position, @Nullable Object buf, int offset, int count, Datatype datatype)
            throws MPIException {
        return Unpack(packed.array(), position, buf, offset, count, datatype);
    }

    /** Returns a communicator of the same class and topology. */
    Comm with(Context other) {
        return new Intracomm(other);
    }

    final void bind(Context predefined) {
        context = predefined;
    }

    final Context context() {
        MPI.session();
        if (context == null) {
            throw new MPIException("the communicator has been freed");
        }
        return context;
    }

    final Immediate collectives() {
        Context current = context();
        if (collectives == null) {
            collectives = new Immediate(MPI.engine(), current);
        }
        return collectives;
    }

    final void run(Consumer<Exchange> steps) {
        MPI.perform(() -> collectives().run(steps));
    }

    final int member(int rank) {
        if (rank < 0 || rank >= context().size()) {
            throw new MPIException("there is no rank " + rank + " in a communicator of size "
                    + context().size());
        }
        return rank;
    }

    private int target(int rank) {
        return rank == MPI.PROC_NULL || rank == OFF_THE_EDGE ? Context.PROC_NULL : member(rank);
    }

    private int source(int rank) {
        return rank == MPI.ANY_SOURCE ? Context.ANY_SOURCE : target(rank);
    }

    private static int checkedTag(int tag) {
        if (tag < 0) {
            throw new MPIException("a tag must be 0 or more, not " + tag);
        }
        return tag;
    }

    private static int wantedTag(int tag) {
        return tag == MPI.ANY_TAG ? Context.ANY_TAG : checkedTag(tag);
    }

    private Transfer sending(Transfer.Mode mode, Items items, int dest, int tag) {
        return new Transfer(context(), mode, items, target(dest), checkedTag(tag));
    }

    private Transfer receiving(Items items, int source, int tag) {
        return new Transfer(context(), Transfer.Mode.RECEIVE, items, source(source), wantedTag(tag));
    }

    private static Items copyOf(Items items) {
        byte[] bytes = items.toSend().copy().toBytes();
        return new Items(bytes, 0, bytes.length, MPI.BYTE);
    }

    private Status swap(Items sent, int dest, int tag, Transfer receive) {
        Items apart = sent.buffer() != null && sent.buffer() == receive.items().buffer() ? copyOf(sent) : sent;
        Transfer.Started send =
                sending(Transfer.Mode.STANDARD, apart, dest, tag).start();
        Status status = receive.start().await();
        send.await();
        return status;
    }
}
