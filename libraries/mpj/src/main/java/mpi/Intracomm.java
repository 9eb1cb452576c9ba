package mpi;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import mpi.internal.collective.Collectives;
import mpi.internal.collective.Parcels;
import mpi.internal.comm.Contexts;
import mpi.internal.comm.Grid;
import mpi.internal.comm.Groups;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import org.jspecify.annotations.Nullable;

/** A communicator with collectives, and with the calls that make new ones. Those never reorder ranks. */
public class Intracomm extends Comm {
    Intracomm(@Nullable Context context) {
        super(context);
    }

    /** Returns a communicator of the ranks that give the same colour, ordered by key and then by rank. */
    public @Nullable Intracomm Split(int colour, int key) throws MPIException {
        long own = colour == MPI.UNDEFINED && MPI.isMpiJava() ? Context.UNDEFINED : Integer.toUnsignedLong(colour);
        Context part = MPI.attempt(() -> Contexts.split(collectives(), own, key));
        return part == null ? null : new Intracomm(part);
    }

    /** Returns a communicator of a subgroup, or null for a rank outside it. All ranks call it. */
    public @Nullable Intracomm Create(Group group) throws MPIException {
        if (Group.Difference(group, Group()).Size() > 0) {
            throw new MPIException("the group has ranks that are not in the communicator");
        }
        return of("Create", group.members, Intracomm::new);
    }

    /** The same, as mpiJava spells it. */
    public @Nullable Intracomm Creat(Group group) throws MPIException {
        return Create(group);
    }

    /** Lays the first ranks out on a grid, in row-major order. The rest get null. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        Grid grid = MPI.attempt(() -> Grid.of(dims, periods, Size()));
        return of("Create_cart", Arrays.copyOf(context().members(), grid.size()), part -> new Cartcomm(part, grid));
    }

    /** Lays the first ranks out as a graph. The rest get null. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) throws MPIException {
        MPI.perform(() -> Groups.checkGraph(index, edges, Size()));
        return of(
                "Create_graph",
                Arrays.copyOf(context().members(), index.length),
                part -> new Graphcomm(part, index.clone(), edges.clone()));
    }

    /** Waits until every rank has called it. */
    public void Barrier() throws MPIException {
        run(Collectives::barrier);
    }

    /** Copies the root's data to every rank. */
    public void Bcast(@Nullable Object buf, int offset, int count, Datatype datatype, int root) throws MPIException {
        Items items = new Items(buf, offset, count, datatype);
        boolean isRoot = isRoot(root);
        if (!datatype.holdsObjects()) {
            run(exchange -> Collectives.bcast(exchange, items.region(), root));
        } else if (isRoot) {
            MPI.attempt(() -> Parcels.bcast(collectives(), items.serialized(), root));
        } else {
            items.store(MPI.attempt(() -> Parcels.bcast(collectives(), new byte[0], root)));
        }
    }

    /** Collects each rank's data at the root, in rank order. */
    public void Gather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        gather(
                new Items(sendbuf, sendoffset, sendcount, sendtype),
                isRoot(root) ? new Items(recvbuf, recvoffset, recvcount, recvtype).blocks(Size()) : Items.NONE,
                root);
    }

    /** Gathers blocks of differing counts, each to its displacement, which counts items. */
    public void Gatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        gather(
                new Items(sendbuf, sendoffset, sendcount, sendtype),
                isRoot(root) ? Items.varying(recvbuf, recvoffset, recvcounts, rdispls, recvtype, Size()) : Items.NONE,
                root);
    }

    /** Distributes the root's data, a block to each rank. */
    public void Scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        scatter(
                isRoot(root) ? new Items(sendbuf, sendoffset, sendcount, sendtype).blocks(Size()) : Items.NONE,
                new Items(recvbuf, recvoffset, recvcount, recvtype),
                root);
    }

    /** Scatters blocks of differing counts, each from its displacement, which counts items. */
    public void Scatterv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        scatter(
                isRoot(root) ? Items.varying(sendbuf, sendoffset, sendcounts, sdispls, sendtype, Size()) : Items.NONE,
                new Items(recvbuf, recvoffset, recvcount, recvtype),
                root);
    }

    /** Gives every rank the data of all, in rank order. */
    public void Allgather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        allGather(
                new Items(sendbuf, sendoffset, sendcount, sendtype),
                new Items(recvbuf, recvoffset, recvcount, recvtype).blocks(Size()));
    }

    /** Gathers to all, with blocks of differing counts and displacements. */
    public void Allgatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        allGather(
                new Items(sendbuf, sendoffset, sendcount, sendtype),
                Items.varying(recvbuf, recvoffset, recvcounts, rdispls, recvtype, Size()));
    }

    /** Sends block j of rank i to be block i of rank j. */
    public void Alltoall(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        allToAll(
                new Items(sendbuf, sendoffset, sendcount, sendtype).blocks(Size()),
                new Items(recvbuf, recvoffset, recvcount, recvtype).blocks(Size()));
    }

    /** An Alltoall with blocks of differing counts and displacements. */
    public void Alltoallv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        allToAll(
                Items.varying(sendbuf, sendoffset, sendcounts, sdispls, sendtype, Size()),
                Items.varying(recvbuf, recvoffset, recvcounts, rdispls, recvtype, Size()));
    }

    /** Combines the data of all ranks at the root. As in MPJ Express, the others' receive buffers get their own. */
    public void Reduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op,
            int root)
            throws MPIException {
        Items input = new Items(sendbuf, sendoffset, count, datatype);
        Items result = new Items(recvbuf, recvoffset, count, datatype);
        boolean isRoot = isRoot(root);
        if (datatype.holdsObjects()) {
            byte[][] all = MPI.attempt(() -> Parcels.gather(collectives(), input.serialized(), root));
            if (isRoot) {
                op.fold(List.of(all), result);
            }
            return;
        }
        run(exchange -> Collectives.reduce(
                exchange, input.region(), isRoot ? result.region() : Region.EMPTY, op.on(datatype), root));
        if (!isRoot
                && !MPI.isMpiJava()
                && recvbuf != null
                && recvbuf.getClass().isArray()
                && Array.getLength(recvbuf) >= recvoffset + count * datatype.Extent()) {
            input.region().copyTo(result.region());
        }
    }

    /** Combines the data of all ranks, item by item. Every rank gets the very same result. */
    public void Allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op)
            throws MPIException {
        Items input = new Items(sendbuf, sendoffset, count, datatype);
        Items result = new Items(recvbuf, recvoffset, count, datatype);
        if (datatype.holdsObjects()) {
            op.fold(objectsOfAll(input), result);
        } else {
            run(exchange -> Collectives.allReduce(exchange, input.region(), result.region(), op.on(datatype)));
        }
    }

    /** Gives each rank the reduction of the ranks up to and including itself. */
    public void Scan(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op)
            throws MPIException {
        Items input = new Items(sendbuf, sendoffset, count, datatype);
        Items result = new Items(recvbuf, recvoffset, count, datatype);
        if (datatype.holdsObjects()) {
            op.fold(objectsOfAll(input).subList(0, Rank() + 1), result);
        } else {
            run(exchange -> Collectives.scan(exchange, input.region(), result.region(), op.on(datatype), false));
        }
    }

    /** Reduces, and distributes the result: so many items to each rank. */
    public void Reduce_scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            Datatype datatype,
            Op op)
            throws MPIException {
        if (recvcounts.length < Size()) {
            throw new MPIException("each of the " + Size() + " ranks needs a count");
        }
        long[] starts = new long[Size() + 1];
        for (int rank = 0; rank < Size(); rank++) {
            starts[rank + 1] = starts[rank] + recvcounts[rank] * datatype.layout.size();
        }
        Items input = new Items(
                sendbuf, sendoffset, Arrays.stream(recvcounts, 0, Size()).sum(), datatype);
        Items result = new Items(recvbuf, recvoffset, recvcounts[Rank()], datatype);
        if (sendbuf instanceof Object[] objects) {
            Items all = new Items(objects.clone(), sendoffset, input.count(), datatype);
            op.fold(objectsOfAll(input), all);
            result.store(all.objects().subList((int) starts[Rank()], (int) starts[Rank() + 1]));
        } else {
            run(exchange ->
                    Collectives.reduceScatter(exchange, input.region(), starts, result.region(), op.on(datatype)));
        }
    }

    final <C> @Nullable C of(String call, int[] members, Function<Context, C> making) {
        Context part = MPI.attempt(() -> Contexts.of(collectives(), call, members));
        return part == null ? null : making.apply(part);
    }

    private boolean isRoot(int root) {
        return member(root) == Rank();
    }

    private List<byte[]> objectsOfAll(Items own) {
        return List.of(MPI.attempt(() -> Parcels.allGather(collectives(), own.serialized())));
    }

    private void gather(Items own, Items[] blocks, int root) {
        if (own.type().holdsObjects()) {
            Items.store(blocks, MPI.attempt(() -> Parcels.gather(collectives(), own.serialized(), root)));
        } else {
            run(exchange -> Collectives.gatherv(exchange, own.region(), Items.regions(blocks), root));
        }
    }

    private void scatter(Items[] blocks, Items own, int root) {
        if (own.type().holdsObjects()) {
            own.store(MPI.attempt(() -> Parcels.scatter(collectives(), Items.serialized(blocks), root)));
        } else {
            run(exchange -> Collectives.scatterv(exchange, Items.regions(blocks), own.region(), root));
        }
    }

    private void allGather(Items own, Items[] blocks) {
        if (own.type().holdsObjects()) {
            Items.store(blocks, objectsOfAll(own).toArray(byte[][]::new));
        } else {
            run(exchange -> Collectives.allGather(exchange, own.region(), Items.regions(blocks)));
        }
    }

    private void allToAll(Items[] sent, Items[] received) {
        if (sent[0].type().holdsObjects()) {
            Items.store(received, MPI.attempt(() -> Parcels.allToAll(collectives(), Items.serialized(sent))));
        } else {
            run(exchange -> Collectives.allToAllv(exchange, Items.regions(sent), Items.regions(received)));
        }
    }
}
