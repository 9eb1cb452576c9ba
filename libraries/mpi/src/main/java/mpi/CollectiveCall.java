package mpi;

import static mpi.Arguments.Access.READ;
import static mpi.Arguments.Access.WRITE;

import java.util.Arrays;
import mpi.Arguments.Access;
import mpi.BufferArgument.Equal;
import mpi.BufferArgument.Varying;
import mpi.internal.collective.AllToAll;
import mpi.internal.collective.Broadcast;
import mpi.internal.collective.Exchange;
import mpi.internal.collective.Gather;
import mpi.internal.collective.NeighbourRanks;
import mpi.internal.collective.Reduce;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/**
 * Leads from the arguments of one collective call to its algorithm, for the blocking and the non-blocking form alike.
 * Every argument is checked before the first step is taken.
 */
final class CollectiveCall<X extends Exchange> {
    private static final Region[] NO_BLOCKS = {};

    private final Comm comm;
    private final Arguments arguments;
    private final X exchange;

    CollectiveCall(Comm comm, X exchange) {
        this.comm = comm;
        this.arguments = comm.arguments;
        this.exchange = exchange;
    }

    X barrier() {
        Broadcast.barrier(exchange);
        return exchange;
    }

    X bcast(@Nullable Object buf, int count, Datatype type, int root) {
        Region data = isRoot(root) ? arguments.read(buf, count, type) : arguments.write(buf, count, type);
        Broadcast.bcast(exchange, data, root);
        return exchange;
    }

    X gather(Equal sent, Equal received, int root) {
        Region[] blocks = blocksAtRoot(received, WRITE, root);
        Gather.gather(exchange, sent.block(arguments, READ), blocks, root);
        return exchange;
    }

    X gather(Equal data, int root) {
        Region[] blocks = blocksAtRoot(data, WRITE, root);
        Gather.gather(exchange, isRoot(root) ? blocks[root] : data.block(arguments, READ), blocks, root);
        return exchange;
    }

    X gatherv(Equal sent, Varying received, int root) {
        Region[] blocks = blocksAtRoot(received, WRITE, root);
        Gather.gatherv(exchange, sent.block(arguments, READ), blocks, root);
        return exchange;
    }

    X gatherv(Varying received, int root) {
        requireRole(root, true);
        Region[] blocks = blocks(received, WRITE);
        Gather.gatherv(exchange, blocks[root], blocks, root);
        return exchange;
    }

    X gatherv(Equal sent, int root) {
        requireRole(root, false);
        Gather.gatherv(exchange, sent.block(arguments, READ), NO_BLOCKS, root);
        return exchange;
    }

    X scatter(Equal sent, Equal received, int root) {
        Gather.scatter(exchange, blocksAtRoot(sent, READ, root), received.block(arguments, WRITE), root);
        return exchange;
    }

    X scatter(Equal data, int root) {
        Region[] blocks = blocksAtRoot(data, READ, root);
        Gather.scatter(exchange, blocks, isRoot(root) ? blocks[root] : data.block(arguments, WRITE), root);
        return exchange;
    }

    X scatterv(Varying sent, Equal received, int root) {
        Gather.scatterv(exchange, blocksAtRoot(sent, READ, root), received.block(arguments, WRITE), root);
        return exchange;
    }

    X scatterv(Varying sent, int root) {
        requireRole(root, true);
        Region[] blocks = blocks(sent, READ);
        Gather.scatterv(exchange, blocks, blocks[root], root);
        return exchange;
    }

    X scatterv(Equal received, int root) {
        requireRole(root, false);
        Gather.scatterv(exchange, NO_BLOCKS, received.block(arguments, WRITE), root);
        return exchange;
    }

    X allGather(Equal sent, BufferArgument received) {
        Gather.allGather(exchange, sent.block(arguments, READ), blocks(received, WRITE));
        return exchange;
    }

    X allGather(BufferArgument data) {
        Region[] blocks = blocks(data, WRITE);
        Gather.allGather(exchange, blocks[exchange.rank()], blocks);
        return exchange;
    }

    X allToAll(Equal sent, Equal received) {
        AllToAll.allToAll(exchange, blocks(sent, READ), blocks(received, WRITE));
        return exchange;
    }

    X allToAllv(BufferArgument sent, BufferArgument received) {
        AllToAll.allToAllv(exchange, blocks(sent, READ), blocks(received, WRITE));
        return exchange;
    }

    X neighborAllGather(Equal sent, BufferArgument received) {
        NeighbourRanks neighbours = comm.neighbours();
        Region[] blocks = new Region[neighbours.targets().length];
        Arrays.fill(blocks, sent.block(arguments, READ));
        return withNeighbours(neighbours, blocks, received);
    }

    X neighborAllToAll(BufferArgument sent, BufferArgument received) {
        NeighbourRanks neighbours = comm.neighbours();
        return withNeighbours(neighbours, sent.blocks(arguments, READ, neighbours.targets().length), received);
    }

    X reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root) {
        Region result = isRoot(root) ? arguments.write(recvbuf, count, type) : Region.EMPTY;
        Reduce.reduce(exchange, arguments.read(sendbuf, count, type), result, arguments.reduction(op, type), root);
        return exchange;
    }

    X allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        Reduce.allReduce(
                exchange,
                arguments.read(sendbuf, count, type),
                arguments.write(recvbuf, count, type),
                arguments.reduction(op, type));
        return exchange;
    }

    X reduceScatter(@Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op) {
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

    X reduceScatterBlock(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        int[] counts = new int[exchange.size()];
        Arrays.fill(counts, count);
        return reduceScatter(sendbuf, recvbuf, counts, type, op);
    }

    X scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, boolean exclusive) {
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

    private Region[] blocks(BufferArgument buffer, Access access) {
        return buffer.blocks(arguments, access, exchange.size());
    }

    private Region[] blocksAtRoot(BufferArgument buffer, Access access, int root) {
        return isRoot(root) ? blocks(buffer, access) : NO_BLOCKS;
    }

    private X withNeighbours(NeighbourRanks neighbours, Region[] sent, BufferArgument received) {
        Region[] blocks = received.blocks(arguments, WRITE, neighbours.sources().length);
        AllToAll.withNeighbours(exchange, neighbours, sent, blocks);
        return exchange;
    }
}
