package mpi;

import java.nio.Buffer;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import mpi.BufferArgument.Equal;
import mpi.BufferArgument.Mixed;
import mpi.BufferArgument.Varying;
import mpi.internal.FailedCall;
import mpi.internal.Failure;
import mpi.internal.collective.Immediate;
import mpi.internal.collective.LocalSteps;
import mpi.internal.collective.NeighbourRanks;
import mpi.internal.collective.Schedule;
import mpi.internal.comm.Agreement;
import mpi.internal.comm.Contexts;
import mpi.internal.comm.MpiSession;
import mpi.internal.data.Region;
import mpi.internal.data.Serialization;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Operation;
import mpi.internal.engine.Receive;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks with a space of messages of its own. The work is done elsewhere: this class is the list of calls.
 *
 * <p>A <em>buffer</em> is a one-dimensional array of primitives, a {@link Buffer} or a {@code MemorySegment}. Data
 * starts at index 0, whatever the position and limit; use {@link MPI#slice(double[], int)} for an offset. The element
 * type need not be the datatype's, since a message is bytes. A buffer may be null where no data is read or written.
 *
 * <p>Messages from one rank on one communicator are matched in the order sent. All ranks must make a communicator's
 * collective calls in the same order. Any thread may call; an interrupt does not end a wait, and its flag is kept.
 */
public abstract class Comm implements Freeable, Cloneable {
    /** For {@link Intracomm#splitType}: the ranks of one host. */
    public static final int TYPE_SHARED = 0;

    final Arguments arguments = new Arguments(this);

    private final Attributes attributes = new Attributes();
    private final Info info = new Info();
    private @Nullable MpiSession session;
    private @Nullable Context context;
    private @Nullable CollectiveCall<Immediate> blocking;

    /** The COMM_WORLD of its session. */
    private Comm world = this;

    private @Nullable Request creation;
    private @Nullable Status lastStatus;
    private volatile Errhandler errhandler = MPI.ERRORS_ARE_FATAL;

    Comm() {}

    /** Returns the number of ranks; for an {@link Intercomm}, those of the local group. */
    public final int getSize() throws MPIException {
        return context().localMembers().length;
    }

    /** Returns this rank's number, from 0. */
    public final int getRank() throws MPIException {
        return context().rank();
    }

    /** Returns the ranks as a group. */
    public final Group getGroup() throws MPIException {
        return groupOf(context().localMembers());
    }

    /** Returns whether this is an {@link Intercomm}. */
    public final boolean isInter() throws MPIException {
        return context().isInter();
    }

    /** Returns {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}. */
    public final int getTopology() throws MPIException {
        context();
        return topology();
    }

    /** Like {@link Group#compare}, but two communicators with identical groups are only {@link MPI#CONGRUENT}. */
    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        int groups = comm1.isInter() != comm2.isInter()
                ? MPI.UNEQUAL
                : Math.max(
                        Group.compare(comm1.getGroup(), comm2.getGroup()),
                        Group.compare(
                                comm1.groupOf(comm1.context().members()),
                                comm2.groupOf(comm2.context().members())));
        return groups == MPI.IDENT && !comm1.equals(comm2) ? MPI.CONGRUENT : groups;
    }

    /** Returns a communicator with the same ranks, topology, attributes and Info, and separate messages. Collective. */
    public Comm dup() throws MPIException {
        return dupWithInfo(info);
    }

    /** Like {@link #dup}, with another Info. */
    public Comm dupWithInfo(@Nullable Info info) throws MPIException {
        Comm copy = derive(newUnboundCopy(), Contexts::duplicate);
        attributes.copyTo(copy.attributes);
        copy.info.putAll(info);
        return copy;
    }

    /** Like {@link #dup}; the new communicator's {@link #getRequest} says when it is ready, which is at once. */
    public Comm iDup() throws MPIException {
        Comm copy = dup();
        copy.creation = new Request(copy, Operation.DONE);
        return copy;
    }

    /** The same as {@link #dup}. */
    @Override
    public Comm clone() {
        return dup();
    }

    /** Returns the request of the {@link #iDup} that made this communicator, or null. */
    public final @Nullable Request getRequest() {
        return creation;
    }

    @Override
    public final void free() throws MPIException {
        release(false);
    }

    /**
     * Waits for all ranks, and frees the communicator. Jobs that nothing else joins then outlive each other's failure.
     */
    public final void disconnect() throws MPIException {
        barrier();
        release(true);
    }

    /** Returns whether this has been freed, or came from a call that left this rank out. */
    public final boolean isNull() {
        return context == null;
    }

    /** Names this communicator, for error messages and thread dumps. */
    public final void setName(String name) throws MPIException {
        context().rename(Objects.requireNonNull(name));
    }

    /** Returns the name, which for a new communicator is empty. */
    public final String getName() throws MPIException {
        return context().name();
    }

    /** Adds to the communicator's Info. */
    public final void setInfo(@Nullable Info info) throws MPIException {
        this.info.putAll(info);
    }

    /** Returns a copy of the communicator's Info. */
    public final Info getInfo() throws MPIException {
        return info.dup();
    }

    /** Returns a new key for the attributes of communicators. */
    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    /** Gives up a key. */
    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(keyval);
    }

    /** Keeps a copy of a serializable value. */
    public final void setAttr(int keyval, @Nullable Object value) throws MPIException {
        attributes.set(keyval, value, this);
    }

    /** Returns a copy of an attribute, or null if it is not set. Some are predefined, such as {@link MPI#TAG_UB}. */
    public final @Nullable Object getAttr(int keyval) throws MPIException {
        Integer predefined = Attributes.predefined(keyval, session());
        return predefined != null ? predefined : attributes.get(keyval, this);
    }

    /** Removes an attribute. */
    public final void deleteAttr(int keyval) throws MPIException {
        attributes.delete(keyval, this);
    }

    /** Chooses what failed calls do. New communicators inherit it, and COMM_WORLD's also serves other objects. */
    public final void setErrhandler(Errhandler errhandler) throws MPIException {
        context();
        this.errhandler = Objects.requireNonNull(errhandler);
    }

    /** Returns what failed calls do. */
    public final Errhandler getErrhandler() throws MPIException {
        return errhandler;
    }

    /** Ends the job with this code if errors are fatal, and otherwise does nothing. */
    public void callErrhandler(int errorCode) throws MPIException {
        if (errhandler.isFatal) {
            throw error(errorCode, "the application raised error " + errorCode);
        }
    }

    /** Ends the whole job with this status, and does not return. */
    public final void abort(int errorcode) throws MPIException {
        session().registry.abort(errorcode, "the application called Comm.abort");
    }

    /** Sends a message, and returns when the buffer may be reused. A long one first waits for its receive. */
    public final void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        await(engine().send(
                        context(),
                        arguments.target(dest),
                        arguments.tag(tag),
                        arguments.read(buf, count, type),
                        false));
    }

    /** Starts what {@link #send} does. */
    public final Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sending(Transfer.Mode.STANDARD, buf, count, type, dest, tag).request();
    }

    /** The same for an array or a {@code MemorySegment}. */
    public final Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sending(Transfer.Mode.STANDARD, buf, count, type, dest, tag).request();
    }

    /** Makes a persistent request for what {@link #send} does. */
    public final Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return new Prequest(sending(Transfer.Mode.STANDARD, buf, count, type, dest, tag));
    }

    /** Sends a message, and returns only once a receive has matched it. */
    public final void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        await(sending(Transfer.Mode.SYNCHRONOUS, buf, count, type, dest, tag).start());
    }

    /** Starts what {@link #sSend} does. */
    public final Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sending(Transfer.Mode.SYNCHRONOUS, buf, count, type, dest, tag).request();
    }

    /** Makes a persistent request for what {@link #sSend} does. */
    public final Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return new Prequest(sending(Transfer.Mode.SYNCHRONOUS, buf, count, type, dest, tag));
    }

    /** Sends a copy of a message, without waiting. See {@link MPI#attachBuffer}. */
    public final void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        await(sending(Transfer.Mode.BUFFERED, buf, count, type, dest, tag).start());
    }

    /** Starts what {@link #bSend} does. */
    public final Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sending(Transfer.Mode.BUFFERED, buf, count, type, dest, tag).request();
    }

    /** Makes a persistent request for what {@link #bSend} does. */
    public final Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return new Prequest(sending(Transfer.Mode.BUFFERED, buf, count, type, dest, tag));
    }

    /** The same as {@link #send}. */
    public final void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(buf, count, type, dest, tag);
    }

    /** Starts what {@link #rSend} does. */
    public final Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sending(Transfer.Mode.STANDARD, buf, count, type, dest, tag).request();
    }

    /** Makes a persistent request for what {@link #rSend} does. */
    public final Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return new Prequest(sending(Transfer.Mode.STANDARD, buf, count, type, dest, tag));
    }

    /** Waits for a message of at most {@code count} items. A shorter one leaves the rest of the buffer alone. */
    public final Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        Receive receive = engine().receiveNow(
                        context(),
                        arguments.source(source),
                        arguments.wantedTag(tag),
                        arguments.write(buf, count, type));
        check(receive.failure());
        Status status = Status.of(receive, lastStatus);
        lastStatus = status;
        return status;
    }

    /** Starts what {@link #recv} does. */
    public final Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
            throws MPIException {
        return receiving(buf, count, type, source, tag).request();
    }

    /** The same for an array or a {@code MemorySegment}. */
    public final Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag)
            throws MPIException {
        return receiving(buf, count, type, source, tag).request();
    }

    /** Makes a persistent request for what {@link #recv} does. */
    public final Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
            throws MPIException {
        return new Prequest(receiving(buf, count, type, source, tag));
    }

    /** Sends and receives at once, so that ranks in a ring cannot block each other. */
    public final Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        return swap(
                sending(Transfer.Mode.STANDARD, sendbuf, sendcount, sendtype, dest, sendtag),
                receiving(recvbuf, recvcount, recvtype, source, recvtag));
    }

    /** A {@link #sendRecv} with one buffer. */
    public final Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        Transfer receive = receiving(buf, count, type, source, recvtag);
        Region copy = receive.data().copy();
        return swap(
                new Transfer(
                        this, context(), Transfer.Mode.STANDARD, copy, arguments.target(dest), arguments.tag(sendtag)),
                receive);
    }

    /** Waits for a matching message, and describes it without receiving it. See also {@link Message}. */
    public final Status probe(int source, int tag) throws MPIException {
        return new Status(probeFor(Receive.Mode.PROBE, source, tag), 0);
    }

    /** Like {@link #probe}, but returns null instead of waiting. */
    public final @Nullable Status iProbe(int source, int tag) throws MPIException {
        Receive found = peekFor(Receive.Mode.PROBE, source, tag);
        return found == null ? null : new Status(found, 0);
    }

    /**
     * Packs items into an array at a position, to be sent as {@link MPI#PACKED}, and returns the position after them.
     */
    public final int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        Region items = arguments.read(inbuf, incount, type);
        items.copyTo(arguments.packed(outbuf, position, items.size()));
        return position + (int) items.size();
    }

    /** The reverse of {@link #pack}. */
    public final int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        Region items = arguments.write(outbuf, outcount, type);
        arguments.packed(inbuf, position, items.size()).copyTo(items);
        return position + (int) items.size();
    }

    /** Returns how many bytes {@link #pack} writes, or {@link MPI#UNDEFINED} if no array could hold them. */
    public final int packSize(int incount, Datatype type) throws MPIException {
        long size = Datatype.layoutOf(type).size();
        return arguments.count(incount) > 0 && size > Integer.MAX_VALUE / incount
                ? MPI.UNDEFINED
                : (int) (incount * size);
    }

    /** Waits until every rank has called it. */
    public final void barrier() throws MPIException {
        finish(blocking().barrier());
    }

    /** Starts what {@link #barrier() barrier} does. */
    public final Request iBarrier() throws MPIException {
        return start(nonBlocking().barrier());
    }

    /** Copies the root's data to every rank. */
    public final void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        finish(blocking().bcast(buf, count, type, root));
    }

    /** Starts what {@link #bcast(Object, int, Datatype, int) bcast} does. */
    public final Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(nonBlocking().bcast(buf, count, type, root));
    }

    /** Collects each rank's data at the root, in rank order. Only the root's receive arguments count. */
    public final void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        finish(blocking()
                .gather(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype), root));
    }

    /** Starts what {@link #gather(Object, int, Datatype, Object, int, Datatype, int) gather} does. */
    public final Request iGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(nonBlocking()
                .gather(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype), root));
    }

    /** Gathers in place: the root has its own block in position, and the others send from the start. */
    public final void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        finish(blocking().gather(new Equal(buf, count, type), root));
    }

    /** Starts what {@link #gather(Object, int, Datatype, int) gather} does. */
    public final Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(nonBlocking().gather(new Equal(buf, count, type), root));
    }

    /** Gathers blocks of differing counts, each to its displacement, which counts items. */
    public final void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        finish(blocking()
                .gatherv(
                        new Equal(sendbuf, sendcount, sendtype),
                        new Varying(recvbuf, recvcount, displs, recvtype),
                        root));
    }

    /** Starts what {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int) gatherv} does. */
    public final Request iGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(nonBlocking()
                .gatherv(
                        new Equal(sendbuf, sendcount, sendtype),
                        new Varying(recvbuf, recvcount, displs, recvtype),
                        root));
    }

    /** The root's side of a gatherv in place. */
    public final void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        finish(blocking().gatherv(new Varying(recvbuf, recvcount, displs, recvtype), root));
    }

    /** Starts what {@link #gatherv(Object, int[], int[], Datatype, int) gatherv} does. */
    public final Request iGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        return start(nonBlocking().gatherv(new Varying(recvbuf, recvcount, displs, recvtype), root));
    }

    /** A gatherv for a rank that is not the root. */
    public final void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
            throws MPIException {
        finish(blocking().gatherv(new Equal(sendbuf, sendcount, sendtype), root));
    }

    /** Starts what {@link #gatherv(Object, int, Datatype, int) gatherv} does. */
    public final Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root)
            throws MPIException {
        return start(nonBlocking().gatherv(new Equal(sendbuf, sendcount, sendtype), root));
    }

    /** Distributes the root's data, a block to each rank. Only the root's send arguments count. */
    public final void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        finish(blocking()
                .scatter(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype), root));
    }

    /** Starts what {@link #scatter(Object, int, Datatype, Object, int, Datatype, int) scatter} does. */
    public final Request iScatter(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(nonBlocking()
                .scatter(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype), root));
    }

    /** Scatters in place: the root's block stays where it is, and the others receive at the start. */
    public final void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        finish(blocking().scatter(new Equal(buf, count, type), root));
    }

    /** Starts what {@link #scatter(Object, int, Datatype, int) scatter} does. */
    public final Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(nonBlocking().scatter(new Equal(buf, count, type), root));
    }

    /** Scatters blocks of differing counts, each from its displacement, which counts items. */
    public final void scatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        finish(blocking()
                .scatterv(
                        new Varying(sendbuf, sendcount, displs, sendtype),
                        new Equal(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Starts what {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int) scatterv} does. */
    public final Request iScatterv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(nonBlocking()
                .scatterv(
                        new Varying(sendbuf, sendcount, displs, sendtype),
                        new Equal(recvbuf, recvcount, recvtype),
                        root));
    }

    /** The root's side of a scatterv in place. */
    public final void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        finish(blocking().scatterv(new Varying(sendbuf, sendcount, displs, sendtype), root));
    }

    /** Starts what {@link #scatterv(Object, int[], int[], Datatype, int) scatterv} does. */
    public final Request iScatterv(@Nullable Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        return start(nonBlocking().scatterv(new Varying(sendbuf, sendcount, displs, sendtype), root));
    }

    /** A scatterv for a rank that is not the root. */
    public final void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
            throws MPIException {
        finish(blocking().scatterv(new Equal(recvbuf, recvcount, recvtype), root));
    }

    /** Starts what {@link #scatterv(Object, int, Datatype, int) scatterv} does. */
    public final Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root)
            throws MPIException {
        return start(nonBlocking().scatterv(new Equal(recvbuf, recvcount, recvtype), root));
    }

    /** Gives every rank the data of all, in rank order. */
    public final void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        finish(blocking().allGather(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype)));
    }

    /** Starts what {@link #allGather(Object, int, Datatype, Object, int, Datatype) allGather} does. */
    public final Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(nonBlocking()
                .allGather(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype)));
    }

    /** Gathers to all in place: each rank has its own block in position. */
    public final void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        finish(blocking().allGather(new Equal(buf, count, type)));
    }

    /** Starts what {@link #allGather(Object, int, Datatype) allGather} does. */
    public final Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(nonBlocking().allGather(new Equal(buf, count, type)));
    }

    /** Gathers to all, with blocks of differing counts and displacements. */
    public final void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        finish(blocking()
                .allGather(new Equal(sendbuf, sendcount, sendtype), new Varying(recvbuf, recvcount, displs, recvtype)));
    }

    /** Starts what {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype) allGatherv} does. */
    public final Request iAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return start(nonBlocking()
                .allGather(new Equal(sendbuf, sendcount, sendtype), new Varying(recvbuf, recvcount, displs, recvtype)));
    }

    /** An allGatherv in place: each rank has its own block in position. */
    public final void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        finish(blocking().allGather(new Varying(recvbuf, recvcount, displs, recvtype)));
    }

    /** Starts what {@link #allGatherv(Object, int[], int[], Datatype) allGatherv} does. */
    public final Request iAllGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        return start(nonBlocking().allGather(new Varying(recvbuf, recvcount, displs, recvtype)));
    }

    /** Sends block j of rank i to be block i of rank j. */
    public final void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        finish(blocking().allToAll(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype)));
    }

    /** Starts what {@link #allToAll(Object, int, Datatype, Object, int, Datatype) allToAll} does. */
    public final Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(nonBlocking()
                .allToAll(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype)));
    }

    /** An allToAll with blocks of differing counts and displacements, which count items. */
    public final void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        finish(blocking()
                .allToAllv(
                        new Varying(sendbuf, sendcount, sdispls, sendtype),
                        new Varying(recvbuf, recvcount, rdispls, recvtype)));
    }

    /**
     * Starts what {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype) allToAllv} does.
     */
    public final Request iAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(nonBlocking()
                .allToAllv(
                        new Varying(sendbuf, sendcount, sdispls, sendtype),
                        new Varying(recvbuf, recvcount, rdispls, recvtype)));
    }

    /** An allToAllv in which each block has its own datatype, and displacements count bytes. */
    public final void allToAllw(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        finish(blocking()
                .allToAllv(
                        new Mixed(sendbuf, sendcount, sdispls, sendtypes),
                        new Mixed(recvbuf, recvcount, rdispls, recvtypes)));
    }

    /** The same for buffers. */
    public final void allToAllw(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        allToAllw((Object) sendbuf, sendcount, sdispls, sendtypes, (Object) recvbuf, recvcount, rdispls, recvtypes);
    }

    /**
     * Starts what {@link #allToAllw(Buffer, int[], int[], Datatype[], Buffer, int[], int[], Datatype[]) allToAllw}
     * does.
     */
    public final Request iAllToAllw(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return start(nonBlocking()
                .allToAllv(
                        new Mixed(sendbuf, sendcount, sdispls, sendtypes),
                        new Mixed(recvbuf, recvcount, rdispls, recvtypes)));
    }

    /** Sends the same data to each neighbour in the topology, and receives a block from each. */
    public final void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        finish(blocking()
                .neighborAllGather(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype)));
    }

    /** Starts what {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype) neighborAllGather} does. */
    public final Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(nonBlocking()
                .neighborAllGather(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype)));
    }

    /** A neighborAllGather with blocks of differing counts and displacements. */
    public final void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        finish(blocking()
                .neighborAllGather(
                        new Equal(sendbuf, sendcount, sendtype), new Varying(recvbuf, recvcount, displs, recvtype)));
    }

    /**
     * Starts what {@link #neighborAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype) neighborAllGatherv}
     * does.
     */
    public final Request iNeighborAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return start(nonBlocking()
                .neighborAllGather(
                        new Equal(sendbuf, sendcount, sendtype), new Varying(recvbuf, recvcount, displs, recvtype)));
    }

    /** Sends a block to each neighbour in the topology, and receives one from each. */
    public final void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        finish(blocking()
                .neighborAllToAll(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype)));
    }

    /** Starts what {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype) neighborAllToAll} does. */
    public final Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(nonBlocking()
                .neighborAllToAll(new Equal(sendbuf, sendcount, sendtype), new Equal(recvbuf, recvcount, recvtype)));
    }

    /** A neighborAllToAll with blocks of differing counts and displacements. */
    public final void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        finish(blocking()
                .neighborAllToAll(
                        new Varying(sendbuf, sendcount, sdispls, sendtype),
                        new Varying(recvbuf, recvcount, rdispls, recvtype)));
    }

    /** Starts what {@code neighborAllToAllv} does. */
    public final Request iNeighborAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(nonBlocking()
                .neighborAllToAll(
                        new Varying(sendbuf, sendcount, sdispls, sendtype),
                        new Varying(recvbuf, recvcount, rdispls, recvtype)));
    }

    /** Combines the data of all ranks, item by item, into the root's receive buffer. */
    public final void reduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        finish(blocking().reduce(sendbuf, recvbuf, count, type, op, root));
    }

    /** Starts what {@link #reduce(Object, Object, int, Datatype, Op, int) reduce} does. */
    public final Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return start(nonBlocking().reduce(sendbuf, recvbuf, count, type, op, root));
    }

    /** Reduces in place: the root's data is replaced by the result. */
    public final void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        finish(blocking().reduce(buf, buf, count, type, op, root));
    }

    /** Starts what {@link #reduce(Object, int, Datatype, Op, int) reduce} does. */
    public final Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return start(nonBlocking().reduce(buf, buf, count, type, op, root));
    }

    /** Combines the data of all ranks, item by item. Every rank gets the very same result. */
    public final void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        finish(blocking().allReduce(sendbuf, recvbuf, count, type, op));
    }

    /** Starts what {@link #allReduce(Object, Object, int, Datatype, Op) allReduce} does. */
    public final Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(nonBlocking().allReduce(sendbuf, recvbuf, count, type, op));
    }

    /** Reduces to all in place. */
    public final void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        finish(blocking().allReduce(buf, buf, count, type, op));
    }

    /** Starts what {@link #allReduce(Object, int, Datatype, Op) allReduce} does. */
    public final Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(nonBlocking().allReduce(buf, buf, count, type, op));
    }

    /** Reduces, and distributes the result: so many items to each rank. */
    public final void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        finish(blocking().reduceScatter(sendbuf, recvbuf, recvcounts, type, op));
    }

    /** Starts what {@link #reduceScatter(Object, Object, int[], Datatype, Op) reduceScatter} does. */
    public final Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return start(nonBlocking().reduceScatter(sendbuf, recvbuf, recvcounts, type, op));
    }

    /** A reduceScatter in place: this rank's part of the result goes to the start of the buffer. */
    public final void reduceScatter(@Nullable Object buf, int[] recvcounts, Datatype type, Op op) throws MPIException {
        finish(blocking().reduceScatter(buf, buf, recvcounts, type, op));
    }

    /** Starts what {@link #reduceScatter(Object, int[], Datatype, Op) reduceScatter} does. */
    public final Request iReduceScatter(@Nullable Buffer buf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return start(nonBlocking().reduceScatter(buf, buf, recvcounts, type, op));
    }

    /** A reduceScatter with the same count for each rank. */
    public final void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        finish(blocking().reduceScatterBlock(sendbuf, recvbuf, recvcount, type, op));
    }

    /** Starts what {@link #reduceScatterBlock(Object, Object, int, Datatype, Op) reduceScatterBlock} does. */
    public final Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return start(nonBlocking().reduceScatterBlock(sendbuf, recvbuf, recvcount, type, op));
    }

    /** A reduceScatterBlock in place: this rank's part of the result goes to the start of the buffer. */
    public final void reduceScatterBlock(@Nullable Object buf, int recvcount, Datatype type, Op op)
            throws MPIException {
        finish(blocking().reduceScatterBlock(buf, buf, recvcount, type, op));
    }

    /** Starts what {@link #reduceScatterBlock(Object, int, Datatype, Op) reduceScatterBlock} does. */
    public final Request iReduceScatterBlock(@Nullable Buffer buf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return start(nonBlocking().reduceScatterBlock(buf, buf, recvcount, type, op));
    }

    /** Sets each item of the second buffer to {@code first op second}, with no other rank involved. */
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
            throws MPIException {
        Arguments checks = MPI.COMM_WORLD.arguments;
        Region inOut = checks.write(inOutBuf, count, type);
        MPI.COMM_WORLD.check(
                LocalSteps.combine(checks.reduction(op, type), checks.read(inBuf, count, type), inOut, inOut));
    }

    /** Sends any serializable object, such as an array whose length the receiver does not know. */
    public final void sendObject(@Nullable Object object, int dest, int tag) throws MPIException {
        iSendObject(object, dest, tag).waitFor();
    }

    /** Starts what {@link #sendObject} does. The object may be changed at once. */
    public final Request iSendObject(@Nullable Object object, int dest, int tag) throws MPIException {
        byte[] bytes = attempt(() -> Serialization.writeOne(object));
        return iSend(bytes, bytes.length, MPI.BYTE, dest, tag);
    }

    /** Receives what {@link #sendObject} has sent. To learn who sent it, use {@link Message#mRecvObject}. */
    public final <T> @Nullable T recvObject(Class<T> type, int source, int tag) throws MPIException {
        return objectIn(
                await(engine().receiveWhole(context(), arguments.source(source), arguments.wantedTag(tag))), type);
    }

    /** Returns the root's object: that very one at the root, and a copy at every other rank. */
    public final <T> @Nullable T bcastObject(@Nullable T object, int root) throws MPIException {
        return new ObjectCalls(this).bcast(object, root);
    }

    /** Returns every rank's object at the root, in rank order, and an empty list elsewhere. */
    public final <T> List<T> gatherObjects(@Nullable T object, int root) throws MPIException {
        return new ObjectCalls(this).gather(object, root);
    }

    /** Returns every rank's object, in rank order. */
    public final <T> List<T> allGatherObjects(@Nullable T object) throws MPIException {
        return new ObjectCalls(this).allGather(object);
    }

    /** Returns this rank's element of the root's list, which has one for each rank. The others' lists are not used. */
    public final <T> @Nullable T scatterObjects(@Nullable List<? extends T> objects, int root) throws MPIException {
        return new ObjectCalls(this).scatter(objects, root);
    }

    /**
     * Makes every call on this communicator fail with {@link MPI#ERR_REVOKED} from now on, at all ranks, so that none
     * goes on waiting for one that has noticed a failure. Only {@link #agree} and {@link #shrink} still work.
     */
    public final void revoke() throws MPIException {
        engine().revoke(context());
    }

    /** Returns whether this rank knows of a {@link #revoke}. */
    public final boolean isRevoked() throws MPIException {
        return engine().isRevoked(context());
    }

    /**
     * Returns the bitwise AND of the living ranks' flags, which is the same at all of them whoever dies. Collective.
     */
    public final int agree(int flag) throws MPIException {
        return attempt(() -> Agreement.reach(session(), context(), flag)).flag();
    }

    /** Returns a communicator of the living ranks, in their old order and with no topology. Collective. */
    public Comm shrink() throws MPIException {
        Context survivors =
                attempt(() -> Agreement.reach(session(), context(), 0)).survivors();
        return adopt(isInter() ? new Intercomm() : new Intracomm(), survivors);
    }

    /** Returns the members that this rank knows to have died. */
    public final Group getFailed() throws MPIException {
        return groupOf(engine().failedAmong(context().whole().members()));
    }

    /** Lets receives from {@link MPI#ANY_SOURCE} wait again despite the deaths so far, and returns their number. */
    public final int ackFailed() throws MPIException {
        int[] failed = getFailed().members();
        engine().acknowledge(context(), failed);
        return failed.length;
    }

    /**
     * Joins two groups, whose leaders are both in this communicator. Each group calls it collectively.
     *
     * @param localLeader a rank in {@code localComm}
     * @param remoteLeader a rank in this communicator
     */
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        if (localComm.isInter()) {
            throw localComm.error(MPI.ERR_COMM, "the local communicator must be an Intracomm");
        }
        if (localComm.arguments.rank(localLeader) == localComm.getRank()) {
            arguments.rank(remoteLeader);
            arguments.tag(tag);
        }
        return localComm.derive(
                new Intercomm(),
                local -> localComm.session().meetings.between(local, localLeader, this::context, remoteLeader, tag));
    }

    /** Returns an unbound communicator of the same class and topology. */
    abstract Comm newUnboundCopy();

    int topology() {
        return MPI.UNDEFINED;
    }

    NeighbourRanks neighbours() {
        throw error(MPI.ERR_TOPOLOGY, "the communicator has no topology");
    }

    final void bind(MpiSession owner, Comm itsWorld, @Nullable Context newContext, Errhandler handler) {
        session = owner;
        world = itsWorld;
        context = newContext;
        errhandler = handler;
        if (newContext != null) {
            owner.meetings.onMade(newContext);
        }
    }

    /** Binds a new communicator, which is null for a rank that has no context. */
    final <C extends Comm> C adopt(C child, @Nullable Context childContext) {
        child.bind(session(), world, childContext, errhandler);
        return child;
    }

    /** The same with a context that takes a collective call to make. */
    final <C extends Comm> C derive(C child, Function<Immediate, @Nullable Context> making) {
        return adopt(child, attempt(() -> making.apply(collectives())));
    }

    final Group groupOf(int[] members) {
        return new Group(members, session().registry.self());
    }

    final MpiSession session() {
        return MPI.running(session);
    }

    final Engine engine() {
        return session().engine;
    }

    final Context context() {
        session();
        if (context == null) {
            throw world.error(MPI.ERR_COMM, "the communicator is null or freed");
        }
        return context;
    }

    /** Ends the job if errors are fatal, and otherwise returns the exception to throw. */
    final MPIException error(int errorClass, String message) {
        return handle(new MPIException(errorClass, message), Failure.Kind.OTHER);
    }

    /** The same for what the engine reports. */
    final MPIException raise(Failure failure) {
        int errorClass = session == null ? failure.kind().errorClass : session.errorClassOf(failure);
        return handle(new MPIException(errorClass, failure.message()), failure.kind());
    }

    final void check(@Nullable Failure failure) {
        if (failure != null) {
            throw raise(failure);
        }
    }

    final <T extends @Nullable Object> T attempt(Supplier<T> call) {
        try {
            return call.get();
        } catch (FailedCall e) {
            throw raise(e.failure());
        }
    }

    final void perform(Runnable call) {
        try {
            call.run();
        } catch (FailedCall e) {
            throw raise(e.failure());
        }
    }

    /** Returns null for a message from PROC_NULL. */
    final <T> @Nullable T objectIn(Receive message, Class<T> type) {
        Object object = message.source() == MPI.PROC_NULL
                ? null
                : attempt(() -> Serialization.readOne(message.data().toBytes()));
        if (object != null && !type.isInstance(object)) {
            throw error(
                    MPI.ERR_TYPE,
                    "rank " + message.source() + " has sent a "
                            + object.getClass().getTypeName() + ", not a " + type.getTypeName());
        }
        return type.cast(object);
    }

    final Receive probeFor(Receive.Mode mode, int source, int tag) {
        return await(engine().probe(mode, context(), arguments.source(source), arguments.wantedTag(tag)));
    }

    final @Nullable Receive peekFor(Receive.Mode mode, int source, int tag) {
        Receive probe = engine().peek(mode, context(), arguments.source(source), arguments.wantedTag(tag));
        check(probe == null ? null : probe.failure());
        return probe;
    }

    final CollectiveCall<Immediate> blocking() {
        Context current = context();
        if (blocking == null) {
            blocking = new CollectiveCall<>(this, new Immediate(engine(), current));
        }
        blocking.exchange().begin();
        return blocking;
    }

    final Immediate collectives() {
        return blocking().exchange();
    }

    final CollectiveCall<Schedule> nonBlocking() {
        return new CollectiveCall<>(this, new Schedule(engine(), context()));
    }

    final void finish(Immediate exchange) {
        check(exchange.finish());
    }

    final Request start(Schedule schedule) {
        schedule.start();
        return new Request(this, schedule);
    }

    private MPIException handle(MPIException error, Failure.Kind kind) {
        if (errhandler.isFatal && session != null && !session.isFinalized()) {
            session.abortFor(error, error.getErrorClass(), kind);
        }
        return error;
    }

    private void release(boolean disconnected) {
        Context freed = context();
        if (freed.equals(session().world) || freed.equals(session().self)) {
            throw error(MPI.ERR_COMM, getName() + " cannot be freed");
        }
        session().meetings.onFreed(freed, disconnected);
        context = null;
        blocking = null;
    }

    private Transfer sending(Transfer.Mode mode, @Nullable Object buf, int count, Datatype type, int dest, int tag) {
        return new Transfer(
                this, context(), mode, arguments.read(buf, count, type), arguments.target(dest), arguments.tag(tag));
    }

    private Transfer receiving(@Nullable Object buf, int count, Datatype type, int source, int tag) {
        return new Transfer(
                this,
                context(),
                Transfer.Mode.RECEIVE,
                arguments.write(buf, count, type),
                arguments.source(source),
                arguments.wantedTag(tag));
    }

    private Status swap(Transfer send, Transfer receive) {
        Operation sent = send.start();
        Operation received = receive.start();
        engine().await(sent);
        Failure failure = sent.failure();
        if (failure != null) {
            engine().abandon(received, failure);
        }
        check(failure);
        return new Status(await(received), 0);
    }

    final <O extends Operation> O await(O operation) {
        engine().await(operation);
        check(operation.failure());
        return operation;
    }
}
