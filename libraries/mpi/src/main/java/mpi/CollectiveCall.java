package mpi;

import static mpi.Arguments.Access.READ;
import static mpi.Arguments.Access.WRITE;

import java.util.Arrays;
import mpi.Arguments.Access;
import mpi.BufferArgument.Equal;
import mpi.BufferArgument.Varying;
import mpi.internal.collective.Collectives;
import mpi.internal.collective.Exchange;
import mpi.internal.collective.NeighbourRanks;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/**
 * Turns the arguments of one collective call into regions, for the blocking and the non-blocking form alike. Every
 * argument that the rank's role needs is checked before the first step is taken.
 */
final class CollectiveCall<X extends Exchange> {
    private final Comm comm;
    private final Arguments arguments;
    private final X exchange;

    CollectiveCall(Comm comm, X exchange) {
        this.comm = comm;
        this.arguments = comm.arguments;
        this.exchange = exchange;
    }

    X exchange() {
        return exchange;
    }

    X barrier() {
        Collectives.barrier(exchange);
        return exchange;
    }

    X bcast(@Nullable Object buf, int count, Datatype type, int root) {
        Access access = isRoot(root) ? READ : WRITE;
        Collectives.bcast(
                exchange, root == MPI.PROC_NULL ? Region.EMPTY : arguments.region(buf, access, count, type), root);
        return exchange;
    }

    X gather(Equal sent, Equal received, int root) {
        Region[] blocks = blocksAtRoot(received, WRITE, root);
        Collectives.gather(exchange, own(sent, READ, root), blocks, root);
        return exchange;
    }

    X gather(Equal data, int root) {
        Region[] blocks = blocksAtRoot(data, WRITE, root);
        Collectives.gather(exchange, ownInPlace(data, READ, blocks, root), blocks, root);
        return exchange;
    }

    X gatherv(Equal sent, Varying received, int root) {
        Region[] blocks = blocksAtRoot(received, WRITE, root);
        Collectives.gatherv(exchange, own(sent, READ, root), blocks, root);
        return exchange;
    }

    X gatherv(Varying received, int root) {
        requireRole(root, true);
        Region[] blocks = blocks(received, WRITE);
        Collectives.gatherv(exchange, root < 0 ? Region.EMPTY : blocks[root], blocks, root);
        return exchange;
    }

    X gatherv(Equal sent, int root) {
        requireRole(root, false);
        Collectives.gatherv(exchange, own(sent, READ, root), Collectives.NO_BLOCKS, root);
        return exchange;
    }

    X scatter(Equal sent, Equal received, int root) {
        Collectives.scatter(exchange, blocksAtRoot(sent, READ, root), own(received, WRITE, root), root);
        return exchange;
    }

    X scatter(Equal data, int root) {
        Region[] blocks = blocksAtRoot(data, READ, root);
        Collectives.scatter(exchange, blocks, ownInPlace(data, WRITE, blocks, root), root);
        return exchange;
    }

    X scatterv(Varying sent, Equal received, int root) {
        Collectives.scatterv(exchange, blocksAtRoot(sent, READ, root), own(received, WRITE, root), root);
        return exchange;
    }

    X scatterv(Varying sent, int root) {
        requireRole(root, true);
        Region[] blocks = blocks(sent, READ);
        Collectives.scatterv(exchange, blocks, root < 0 ? Region.EMPTY : blocks[root], root);
        return exchange;
    }

    X scatterv(Equal received, int root) {
        requireRole(root, false);
        Collectives.scatterv(exchange, Collectives.NO_BLOCKS, own(received, WRITE, root), root);
        return exchange;
    }

    X allGather(Equal sent, BufferArgument received) {
        Collectives.allGather(exchange, sent.block(arguments, READ), blocks(received, WRITE));
        return exchange;
    }

    X allGather(BufferArgument data) {
        requireOneGroup();
        Region[] blocks = blocks(data, WRITE);
        Collectives.allGather(exchange, blocks[exchange.rank()], blocks);
        return exchange;
    }

    X allToAll(Equal sent, Equal received) {
        Collectives.allToAll(exchange, blocks(sent, READ), blocks(received, WRITE));
        return exchange;
    }

    X allToAllv(BufferArgument sent, BufferArgument received) {
        Collectives.allToAllv(exchange, blocks(sent, READ), blocks(received, WRITE));
        return exchange;
    }

    X neighborAllGather(Equal sent, BufferArgument received) {
        NeighbourRanks neighbours = comm.neighbours();
        Region[] blocks = new Region[neighbours.targets().length];
        Arrays.fill(blocks, sent.block(arguments, READ));
        return withNeighbours("neighborAllGather", neighbours, blocks, received);
    }

    X neighborAllToAll(BufferArgument sent, BufferArgument received) {
        NeighbourRanks neighbours = comm.neighbours();
        return withNeighbours(
                "neighborAllToAll", neighbours, sent.blocks(arguments, READ, neighbours.targets().length), received);
    }

    X reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root) {
        Region result = isRoot(root) ? arguments.write(recvbuf, count, type) : Region.EMPTY;
        Region input = root < 0 ? Region.EMPTY : arguments.read(sendbuf, count, type);
        Collectives.reduce(exchange, input, result, arguments.reduction(op, type), root);
        return exchange;
    }

    X allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        Collectives.allReduce(
                exchange,
                arguments.read(sendbuf, count, type),
                arguments.write(recvbuf, count, type),
                arguments.reduction(op, type));
        return exchange;
    }

    X reduceScatter(@Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op) {
        int size = comm.getSize();
        arguments.array(counts, size, "counts");
        long[] starts = new long[size + 1];
        long total = 0;
        for (int rank = 0; rank < size; rank++) {
            total += arguments.count(counts[rank]);
            starts[rank + 1] = total * arguments.layout(type).size();
        }
        Region result = arguments.write(recvbuf, counts[comm.getRank()], type);
        Collectives.reduceScatter(
                exchange, arguments.read(sendbuf, total, type), starts, result, arguments.reduction(op, type));
        return exchange;
    }

    X reduceScatterBlock(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        int[] counts = new int[comm.getSize()];
        Arrays.fill(counts, count);
        return reduceScatter(sendbuf, recvbuf, counts, type, op);
    }

    X scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, boolean exclusive) {
        Region result = exclusive && exchange.rank() == 0 ? Region.EMPTY : arguments.write(recvbuf, count, type);
        Collectives.scan(
                exchange, arguments.read(sendbuf, count, type), result, arguments.reduction(op, type), exclusive);
        return exchange;
    }

    private boolean isRoot(int root) {
        return exchange.context().isRoot(arguments.root(root));
    }

    private void requireRole(int root, boolean asRoot) {
        if (isRoot(root) != asRoot) {
            throw comm.error(MPI.ERR_ARG, "this form of the call is " + (asRoot ? "only" : "not") + " for the root");
        }
    }

    private void requireOneGroup() {
        if (exchange.context().isInter()) {
            throw comm.error(MPI.ERR_ARG, "an intercommunicator cannot gather in place");
        }
    }

    /** The ranks of the root's group have no block of their own on an intercommunicator. */
    private Region own(Equal buffer, Access access, int root) {
        return root < 0 ? Region.EMPTY : buffer.block(arguments, access);
    }

    private Region ownInPlace(Equal buffer, Access access, Region[] blocks, int root) {
        return blocks.length > 0 && root >= 0 ? blocks[root] : own(buffer, access, root);
    }

    private Region[] blocks(BufferArgument buffer, Access access) {
        return buffer.blocks(arguments, access, exchange.context().size());
    }

    private Region[] blocksAtRoot(BufferArgument buffer, Access access, int root) {
        return isRoot(root) ? blocks(buffer, access) : Collectives.NO_BLOCKS;
    }

    private X withNeighbours(String call, NeighbourRanks neighbours, Region[] sent, BufferArgument received) {
        Collectives.withNeighbours(
                exchange, call, neighbours, sent, received.blocks(arguments, WRITE, neighbours.sources().length));
        return exchange;
    }
}
