package mpi;

import java.nio.Buffer;
import java.util.Objects;
import mpi.BufferArgument.Equal;
import mpi.BufferArgument.Mixed;
import mpi.BufferArgument.Varying;
import mpi.internal.Failure;
import mpi.internal.collective.Immediate;
import mpi.internal.collective.LocalSteps;
import mpi.internal.collective.NeighbourRanks;
import mpi.internal.collective.Schedule;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Operation;
import mpi.internal.engine.Receive;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks with a space of messages of its own. The work is done elsewhere: this class is the list of calls.
 *
 * <p>A <em>buffer</em> is a one-dimensional array of primitives, or a heap or direct {@link Buffer}. Data starts at
 * index 0, whatever the position and limit; use {@link MPI#slice(double[], int)} for an offset. The element type need
 * not be the datatype's, since a message is bytes. A buffer may be null where no data is read or written.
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
    private @Nullable Request creation;
    private volatile Errhandler errhandler = MPI.ERRORS_ARE_FATAL;

    Comm() {}

    /** Returns the number of ranks. */
    public final int getSize() throws MPIException {
        return context().size();
    }

    /** Returns this rank's number, from 0. */
    public final int getRank() throws MPIException {
        return context().rank();
    }

    /** Returns the ranks as a group. */
    public final Group getGroup() throws MPIException {
        return new Group(context().members(), session().registry.rank());
    }

    /** Returns false, since there are no intercommunicators. */
    public final boolean isInter() throws MPIException {
        return false;
    }

    /** Returns {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}. */
    public final int getTopology() throws MPIException {
        context();
        return topology();
    }

    /** Like {@link Group#compare}, but two communicators with identical groups are only {@link MPI#CONGRUENT}. */
    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        int groups = Group.compare(comm1.getGroup(), comm2.getGroup());
        return groups == MPI.IDENT && !comm1.equals(comm2) ? MPI.CONGRUENT : groups;
    }

    /** Returns a communicator with the same ranks, topology, attributes and Info, and separate messages. Collective. */
    public Comm dup() throws MPIException {
        return dupWithInfo(info);
    }

    /** Like {@link #dup}, with another Info. */
    public Comm dupWithInfo(@Nullable Info info) throws MPIException {
        Comm copy = adopt(newUnboundCopy(), context().nextChildId(), context().members(), getRank());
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
        context();
        if (equals(session().world) || equals(MPI.COMM_SELF)) {
            throw error(MPI.ERR_COMM, getName() + " cannot be freed");
        }
        context = null;
    }

    /** Waits for all ranks, and frees the communicator. */
    public final void disconnect() throws MPIException {
        barrier();
        free();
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
        Integer predefined = session().attribute(keyval);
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
        await(sending(Transfer.Mode.STANDARD, buf, count, type, dest, tag).start());
    }

    /** Starts what {@link #send} does. */
    public final Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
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
        await(sending(Transfer.Mode.STANDARD, buf, count, type, dest, tag).start());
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
        return new Status(await(receiving(buf, count, type, source, tag).start()), 0);
    }

    /** Starts what {@link #recv} does. */
    public final Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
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
        Region copy = Region.allocate(receive.data().size());
        receive.data().copyTo(copy);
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
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        finish(blocking()
                .allToAllv(
                        new Mixed(sendbuf, sendcount, sdispls, sendtypes),
                        new Mixed(recvbuf, recvcount, rdispls, recvtypes)));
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

    /** Returns an unbound communicator of the same class and topology. */
    abstract Comm newUnboundCopy();

    int topology() {
        return MPI.UNDEFINED;
    }

    NeighbourRanks neighbours() {
        throw error(MPI.ERR_TOPOLOGY, "the communicator has no topology");
    }

    final void bind(MpiSession owner, @Nullable Context newContext, Errhandler handler) {
        session = owner;
        context = newContext;
        errhandler = handler;
    }

    /** Binds a new communicator; or for a rank that is UNDEFINED, makes it null. */
    final <C extends Comm> C adopt(C child, long id, int[] members, int rank) {
        child.bind(session(), rank == MPI.UNDEFINED ? null : new Context(id, members, rank), errhandler);
        return child;
    }

    final MpiSession session() {
        return MpiSession.running(session);
    }

    final Engine engine() {
        return session().engine;
    }

    final Context context() {
        MpiSession running = session();
        if (context == null) {
            throw running.world.error(MPI.ERR_COMM, "the communicator is null or freed");
        }
        return context;
    }

    /** Ends the job if errors are fatal, and otherwise returns the exception to throw. */
    final MPIException error(int errorClass, String message) {
        return handle(new MPIException(errorClass, message), false);
    }

    final void check(@Nullable Failure failure) {
        if (failure != null) {
            int errorClass = switch (failure.kind()) {
                case TRUNCATED -> MPI.ERR_TRUNCATE;
                case USER_FUNCTION -> MPI.ERR_OP;
                case PEER_GONE, OTHER -> MPI.ERR_OTHER;
            };
            throw handle(new MPIException(errorClass, failure.message()), failure.kind() == Failure.Kind.PEER_GONE);
        }
    }

    final Receive probeFor(Receive.Mode mode, int source, int tag) {
        return await(engine().probe(mode, context(), arguments.source(source), arguments.wantedTag(tag)));
    }

    final @Nullable Receive peekFor(Receive.Mode mode, int source, int tag) {
        Receive probe = engine().probe(mode, context(), arguments.source(source), arguments.wantedTag(tag));
        if (!engine().test(probe)) {
            engine().cancel(probe);
        }
        check(probe.failure());
        return probe.isCancelled() ? null : probe;
    }

    final CollectiveCall<Immediate> blocking() {
        return new CollectiveCall<>(this, new Immediate(engine(), context()));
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

    private MPIException handle(MPIException error, boolean causedByPeer) {
        if (errhandler.isFatal && session != null && !session.isFinalized()) {
            session.abortFor(error, causedByPeer);
        }
        return error;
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

    private <O extends Operation> O await(O operation) {
        engine().await(operation);
        check(operation.failure());
        return operation;
    }
}
