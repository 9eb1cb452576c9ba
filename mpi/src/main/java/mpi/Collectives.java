package mpi;

import static mpi.Arguments.Access.READ;
import static mpi.Arguments.Access.WRITE;

import java.util.Arrays;
import mpi.internal.collective.AllToAll;
import mpi.internal.collective.Broadcast;
import mpi.internal.collective.Exchange;
import mpi.internal.collective.Gather;
import mpi.internal.collective.Neighbours;
import mpi.internal.collective.Reduce;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/**
 * Leads from the arguments of each collective call to its algorithm, for the blocking and the non-blocking form alike.
 * Every argument is checked before the first step is taken.
 */
final class Collectives {
    private static final Region[] NO_BLOCKS = {};

    private final Comm comm;
    private final Arguments arguments;

    Collectives(Comm comm, Arguments arguments) {
        this.comm = comm;
        this.arguments = arguments;
    }

    <X extends Exchange> X barrier(X exchange) {
        Broadcast.barrier(exchange);
        return exchange;
    }

    <X extends Exchange> X bcast(X exchange, @Nullable Object buf, int count, Datatype type, int root) {
        Region data = isRoot(root) ? arguments.read(buf, count, type) : arguments.write(buf, count, type);
        Broadcast.bcast(exchange, data, root);
        return exchange;
    }

    <X extends Exchange> X gather(
            X exchange,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        Region[] blocks =
                isRoot(root) ? arguments.blocks(recvbuf, WRITE, exchange.size(), recvcount, recvtype) : NO_BLOCKS;
        Gather.gather(exchange, arguments.read(sendbuf, sendcount, sendtype), blocks, root);
        return exchange;
    }

    <X extends Exchange> X gather(X exchange, @Nullable Object buf, int count, Datatype type, int root) {
        Region[] blocks = isRoot(root) ? arguments.blocks(buf, WRITE, exchange.size(), count, type) : NO_BLOCKS;
        Gather.gather(exchange, isRoot(root) ? blocks[root] : arguments.read(buf, count, type), blocks, root);
        return exchange;
    }

    <X extends Exchange> X gatherv(
            X exchange,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root) {
        Region[] blocks = isRoot(root)
                ? arguments.blocks(recvbuf, WRITE, exchange.size(), recvcount, displs, recvtype)
                : NO_BLOCKS;
        Gather.gatherv(exchange, arguments.read(sendbuf, sendcount, sendtype), blocks, root);
        return exchange;
    }

    <X extends Exchange> X gatherv(
            X exchange, @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root) {
        requireRole(root, true);
        Region[] blocks = arguments.blocks(recvbuf, WRITE, exchange.size(), recvcount, displs, recvtype);
        Gather.gatherv(exchange, blocks[root], blocks, root);
        return exchange;
    }

    <X extends Exchange> X gatherv(X exchange, @Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
        requireRole(root, false);
        Gather.gatherv(exchange, arguments.read(sendbuf, sendcount, sendtype), NO_BLOCKS, root);
        return exchange;
    }

    <X extends Exchange> X scatter(
            X exchange,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        Region[] blocks =
                isRoot(root) ? arguments.blocks(sendbuf, READ, exchange.size(), sendcount, sendtype) : NO_BLOCKS;
        Gather.scatter(exchange, blocks, arguments.write(recvbuf, recvcount, recvtype), root);
        return exchange;
    }

    <X extends Exchange> X scatter(X exchange, @Nullable Object buf, int count, Datatype type, int root) {
        Region[] blocks = isRoot(root) ? arguments.blocks(buf, READ, exchange.size(), count, type) : NO_BLOCKS;
        Gather.scatter(exchange, blocks, isRoot(root) ? blocks[root] : arguments.write(buf, count, type), root);
        return exchange;
    }

    <X extends Exchange> X scatterv(
            X exchange,
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        Region[] blocks = isRoot(root)
                ? arguments.blocks(sendbuf, READ, exchange.size(), sendcount, displs, sendtype)
                : NO_BLOCKS;
        Gather.scatterv(exchange, blocks, arguments.write(recvbuf, recvcount, recvtype), root);
        return exchange;
    }

    <X extends Exchange> X scatterv(
            X exchange, @Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root) {
        requireRole(root, true);
        Region[] blocks = arguments.blocks(sendbuf, READ, exchange.size(), sendcount, displs, sendtype);
        Gather.scatterv(exchange, blocks, blocks[root], root);
        return exchange;
    }

    <X extends Exchange> X scatterv(X exchange, @Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
        requireRole(root, false);
        Gather.scatterv(exchange, NO_BLOCKS, arguments.write(recvbuf, recvcount, recvtype), root);
        return exchange;
    }

    <X extends Exchange> X allGather(
            X exchange,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        Gather.allGather(
                exchange,
                arguments.read(sendbuf, sendcount, sendtype),
                arguments.blocks(recvbuf, WRITE, exchange.size(), recvcount, recvtype));
        return exchange;
    }

    <X extends Exchange> X allGather(X exchange, @Nullable Object buf, int count, Datatype type) {
        Region[] blocks = arguments.blocks(buf, WRITE, exchange.size(), count, type);
        Gather.allGather(exchange, blocks[exchange.rank()], blocks);
        return exchange;
    }

    <X extends Exchange> X allGatherv(
            X exchange,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        Gather.allGather(
                exchange,
                arguments.read(sendbuf, sendcount, sendtype),
                arguments.blocks(recvbuf, WRITE, exchange.size(), recvcount, displs, recvtype));
        return exchange;
    }

    <X extends Exchange> X allGatherv(
            X exchange, @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype) {
        Region[] blocks = arguments.blocks(recvbuf, WRITE, exchange.size(), recvcount, displs, recvtype);
        Gather.allGather(exchange, blocks[exchange.rank()], blocks);
        return exchange;
    }

    <X extends Exchange> X allToAll(
            X exchange,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        AllToAll.allToAll(
                exchange,
                arguments.blocks(sendbuf, READ, exchange.size(), sendcount, sendtype),
                arguments.blocks(recvbuf, WRITE, exchange.size(), recvcount, recvtype));
        return exchange;
    }

    <X extends Exchange> X allToAllv(
            X exchange,
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype) {
        AllToAll.allToAllv(
                exchange,
                arguments.blocks(sendbuf, READ, exchange.size(), sendcount, sdispls, sendtype),
                arguments.blocks(recvbuf, WRITE, exchange.size(), recvcount, rdispls, recvtype));
        return exchange;
    }

    <X extends Exchange> X allToAllw(
            X exchange,
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes) {
        AllToAll.allToAllv(
                exchange,
                arguments.blocks(sendbuf, READ, sendcount, sdispls, sendtypes),
                arguments.blocks(recvbuf, WRITE, recvcount, rdispls, recvtypes));
        return exchange;
    }

    <X extends Exchange> X neighborAllGather(
            X exchange,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        Neighbours neighbours = comm.neighbours();
        AllToAll.withNeighbours(
                exchange,
                neighbours,
                forEachTarget(neighbours, arguments.read(sendbuf, sendcount, sendtype)),
                arguments.blocks(recvbuf, WRITE, neighbours.sources().length, recvcount, recvtype));
        return exchange;
    }

    <X extends Exchange> X neighborAllGatherv(
            X exchange,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        Neighbours neighbours = comm.neighbours();
        AllToAll.withNeighbours(
                exchange,
                neighbours,
                forEachTarget(neighbours, arguments.read(sendbuf, sendcount, sendtype)),
                arguments.blocks(recvbuf, WRITE, neighbours.sources().length, recvcount, displs, recvtype));
        return exchange;
    }

    <X extends Exchange> X neighborAllToAll(
            X exchange,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        Neighbours neighbours = comm.neighbours();
        AllToAll.withNeighbours(
                exchange,
                neighbours,
                arguments.blocks(sendbuf, READ, neighbours.targets().length, sendcount, sendtype),
                arguments.blocks(recvbuf, WRITE, neighbours.sources().length, recvcount, recvtype));
        return exchange;
    }

    <X extends Exchange> X neighborAllToAllv(
            X exchange,
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype) {
        Neighbours neighbours = comm.neighbours();
        AllToAll.withNeighbours(
                exchange,
                neighbours,
                arguments.blocks(sendbuf, READ, neighbours.targets().length, sendcount, sdispls, sendtype),
                arguments.blocks(recvbuf, WRITE, neighbours.sources().length, recvcount, rdispls, recvtype));
        return exchange;
    }

    <X extends Exchange> X reduce(
            X exchange, @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root) {
        Region result = isRoot(root) ? arguments.write(recvbuf, count, type) : Region.EMPTY;
        Reduce.reduce(exchange, arguments.read(sendbuf, count, type), result, arguments.reduction(op, type), root);
        return exchange;
    }

    <X extends Exchange> X allReduce(
            X exchange, @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        Reduce.allReduce(
                exchange,
                arguments.read(sendbuf, count, type),
                arguments.write(recvbuf, count, type),
                arguments.reduction(op, type));
        return exchange;
    }

    <X extends Exchange> X reduceScatter(
            X exchange, @Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op) {
        arguments.array(counts, exchange.size(), "counts");
        long[] starts = new long[exchange.size() + 1];
        long total = 0;
        for (int rank = 0; rank < exchange.size(); rank++) {
            total += arguments.count(counts[rank]);
            starts[rank + 1] = total * arguments.layout(type).size();
        }
        Region result = arguments.write(recvbuf, counts[exchange.rank()], type);
        Reduce.reduceScatter(
                exchange, arguments.read(sendbuf, total, type), starts, result, arguments.reduction(op, type));
        return exchange;
    }

    <X extends Exchange> X reduceScatterBlock(
            X exchange, @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        int[] counts = new int[exchange.size()];
        Arrays.fill(counts, count);
        return reduceScatter(exchange, sendbuf, recvbuf, counts, type, op);
    }

    <X extends Exchange> X scan(
            X exchange,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int count,
            Datatype type,
            Op op,
            boolean exclusive) {
        Region result = exclusive && exchange.rank() == 0 ? Region.EMPTY : arguments.write(recvbuf, count, type);
        Reduce.scan(exchange, arguments.read(sendbuf, count, type), result, arguments.reduction(op, type), exclusive);
        return exchange;
    }

    private boolean isRoot(int root) {
        return arguments.root(root) == comm.getRank();
    }

    private void requireRole(int root, boolean asRoot) {
        if (isRoot(root) != asRoot) {
            throw comm.error(MPI.ERR_ARG, "this form of the call is " + (asRoot ? "only" : "not") + " for the root");
        }
    }

    private static Region[] forEachTarget(Neighbours neighbours, Region data) {
        Region[] blocks = new Region[neighbours.targets().length];
        Arrays.fill(blocks, data);
        return blocks;
    }
}
