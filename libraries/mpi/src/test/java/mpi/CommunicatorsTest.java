package mpi;

import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Ranks.Transport;
import mpi.internal.comm.ThreadJob;
import org.junit.jupiter.api.Test;

/** Groups, communicators, topologies, attributes and errors. */
class CommunicatorsTest {
    @Test
    void groupsFollowTheStandardsAlgebra() {
        Group all = new Group(new int[] {0, 1, 2, 3, 4, 5}, 4);
        Group evens = all.rangeIncl(new int[][] {{4, 0, -2}});
        Group low = all.excl(new int[] {5, 4, 3});
        assertThat(Group.union(evens, low).members()).containsExactly(4, 2, 0, 1);
        assertThat(Group.intersection(evens, low).members()).containsExactly(2, 0);
        assertThat(Group.difference(evens, low).members()).containsExactly(4);
        assertThat(Group.translateRanks(evens, new int[] {0, 1, MPI.PROC_NULL}, low))
                .containsExactly(MPI.UNDEFINED, 2, MPI.PROC_NULL);
        assertThat(List.of(Group.union(MPI.GROUP_EMPTY, evens).getRank(), low.getRank()))
                .containsExactly(0, MPI.UNDEFINED);
        assertThat(Stream.of(evens, all.rangeExcl(new int[][] {{1, 5, 2}}), low)
                        .map(group -> Group.compare(evens, group)))
                .containsExactly(MPI.IDENT, MPI.SIMILAR, MPI.UNEQUAL);
        fails(MPI.ERR_RANK, "twice", () -> all.incl(new int[] {1, 1}));
        fails(MPI.ERR_RANK, "no rank 6", () -> all.rangeIncl(new int[][] {{0, Integer.MAX_VALUE, 1}}));
    }

    @Test
    void newCommunicatorsHaveTheRightRanks() {
        Ranks.run(5, Transport.MIXED, world -> {
            int rank = world.getRank();
            Intracomm half = world.split(rank == 4 ? MPI.UNDEFINED : rank % 2, -rank);
            assertThat(half.isNull()).isEqualTo(rank == 4);
            if (rank < 4) {
                assertThat(worldRanksOf(half, rank)).containsExactly(rank % 2 + 2, rank % 2);
            }
            Intracomm host = world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL);
            assertThat(worldRanksOf(host, rank))
                    .isEqualTo(
                            IntStream.range(0, 5).filter(r -> r / 2 == rank / 2).toArray());

            Group chosen = world.getGroup().incl(new int[] {3, 1});
            Intracomm created = world.create(chosen);
            if (rank == 1 || rank == 3) {
                Intracomm first = world.createGroup(chosen, 0);
                Intracomm second = world.createGroup(chosen, 0);
                first.send(null, 0, MPI.INT, 1 - first.getRank(), 0);
                assertThat(worldRanksOf(second, rank)).containsExactly(3, 1);
                assertThat(second.iProbe(MPI.ANY_SOURCE, 0)).isNull();
                assertThat(first.iProbe(MPI.ANY_SOURCE, 0)).isNotNull();
                assertThat(Comm.compare(created, first)).isEqualTo(MPI.CONGRUENT);
            } else {
                fails(MPI.ERR_COMM, "null", created::getRank);
            }
            Intracomm copy = world.iDup();
            copy.getRequest().waitFor();
            assertThat(worldRanksOf(copy, rank)).containsExactly(0, 1, 2, 3, 4);
            copy.disconnect();
            assertThat(copy.isNull()).isTrue();
        });
    }

    @Test
    void attributesAndInfoAreCopiedAndSurviveDup() {
        Ranks.run(1, Transport.SHARED_MEMORY, world -> {
            int key = Comm.createKeyval();
            int[] value = {1};
            world.setAttr(key, value);
            value[0] = 2;
            Info info = new Info();
            info.set("b", "1");
            info.set("a", "2");
            world.setInfo(info);
            Comm copy = world.clone();
            world.deleteAttr(key);
            assertThat((int[]) copy.getAttr(key)).containsExactly(1);
            assertThat(world.getAttr(key)).isNull();
            assertThat(copy.getInfo().getKey(1)).isEqualTo("a");
            assertThat(world.getAttr(MPI.TAG_UB)).isEqualTo(Integer.MAX_VALUE);
            fails(MPI.ERR_ARG, "serializable", () -> world.setAttr(key, new Object()));
            fails(MPI.ERR_INFO_NOKEY, "'c'", () -> info.delete("c"));
            Comm.freeKeyval(key);
            fails(MPI.ERR_KEYVAL, "freed", () -> world.getAttr(key));
        });
    }

    @Test
    void dimensionsAreAsEvenAsCanBe() {
        assertThat(dims(72, 0, 0)).containsExactly(9, 8);
        assertThat(dims(7, 0, 0, 0)).containsExactly(7, 1, 1);
        assertThat(dims(60, 0, 3, 0)).containsExactly(5, 3, 4);
        assertThat(dims(6, 2, 3)).containsExactly(2, 3);
        fails(MPI.ERR_DIMS, "cannot fill", () -> dims(7, 0, 3));
        fails(MPI.ERR_DIMS, "cannot fill", () -> dims(12, 2, 3));
    }

    @Test
    void aGridKnowsItsNeighboursEvenOnShortPeriodicAxes() {
        Ranks.run(7, Transport.MIXED, world -> {
            CartComm grid = world.createCart(new int[] {3, 2, 1}, new boolean[] {false, true, true}, true);
            int rank = world.getRank();
            assertThat(grid.isNull()).isEqualTo(rank == 6);
            if (rank == 6) {
                return;
            }
            int above = rank < 4 ? rank + 2 : MPI.PROC_NULL;
            assertThat(grid.dup().getCoords(rank)).containsExactly(rank / 2, rank % 2, 0);
            assertThat(grid.getRank(new int[] {1, -1, 5})).isEqualTo(3);
            assertThat(grid.shift(0, -1).getRankSource()).isEqualTo(above);
            assertThat(worldRanksOf(grid.sub(new boolean[] {true, false, false}), rank))
                    .containsExactly(rank % 2, rank % 2 + 2, rank % 2 + 4);

            int[] sent = IntStream.range(0, 6).map(side -> 10 * rank + side).toArray();
            int[] got = {-1, -1, -1, -1, -1, -1};
            grid.neighborAllToAll(sent, 1, MPI.INT, got, 1, MPI.INT);
            int retained = 10 * (rank ^ 1);
            assertThat(got)
                    .containsExactly(
                            rank < 2 ? -1 : 10 * rank - 19,
                            rank < 4 ? 10 * above : -1,
                            retained + 3,
                            retained + 2,
                            10 * rank + 5,
                            10 * rank + 4);
        });
    }

    @Test
    void graphsOfEveryKindCarryNeighbourhoodCollectives() {
        Ranks.run(4, Transport.MIXED, world -> {
            int rank = world.getRank();
            int before = (rank + 3) % 4;
            int after = (rank + 1) % 4;
            IntBuffer own = IntBuffer.wrap(new int[] {rank});
            GraphComm star = world.createGraph(new int[] {3, 4, 5, 6}, new int[] {3, 2, 1, 0, 0, 0}, false);
            int[] got = new int[star.getNeighbors(rank).length];
            star.iNeighborAllGather(own, 1, MPI.INT, IntBuffer.wrap(got), 1, MPI.INT)
                    .waitFor();
            assertThat(got).isEqualTo(rank == 0 ? new int[] {3, 2, 1} : new int[] {0});

            // Each rank gives an edge of the ring that it has no part in.
            GraphComm ring = world.createDistGraph(
                    new int[] {after}, new int[] {1}, new int[] {(rank + 2) % 4}, new int[] {10 + after}, null, false);
            DistGraphNeighbors edges = ring.getDistGraphNeighbors();
            assertThat(List.of(
                            edges.getSource(0),
                            edges.getSourceWeight(0),
                            edges.getDestination(0),
                            edges.getDestinationWeight(0)))
                    .containsExactly(before, 10 + before, after, 10 + rank);
            int[] one = {1};
            int[] pair = {-1, -1};
            ring.neighborAllGatherv(own, 1, MPI.INT, pair, one, one, MPI.INT);
            assertThat(pair).containsExactly(-1, before);

            GraphComm back = world.createDistGraphAdjacent(new int[] {after}, new int[] {before}, MPI.INFO_NULL, false);
            back.neighborAllToAllv(new int[] {-5, rank}, one, one, MPI.INT, pair, one, new int[1], MPI.INT);
            assertThat(pair).containsExactly(after, before);
            assertThat(Stream.of(world, star, back).map(Comm::getTopology))
                    .containsExactly(MPI.UNDEFINED, MPI.GRAPH, MPI.DIST_GRAPH);
        });
    }

    @Test
    void badArgumentsAreErrorsOfTheirClassAndHarmNothing() {
        Ranks.run(2, Transport.SHARED_MEMORY, world -> {
            int[] four = new int[4];
            Datatype backward = Datatype.createVector(2, 1, -1, MPI.INT);
            fails(MPI.ERR_TYPE, "committed", () -> world.send(four, 1, backward, 0, 0));
            backward.commit();
            fails(MPI.ERR_BUFFER, "bytes -4 to 4", () -> world.send(four, 1, backward, 0, 0));
            fails(MPI.ERR_BUFFER, "has 16 bytes", () -> world.iRecv(MPI.newIntBuffer(4), 5, MPI.INT, 0, 0));
            fails(MPI.ERR_BUFFER, "has 16 bytes", () -> world.allGather(four, Integer.MAX_VALUE, MPI.INT));
            fails(MPI.ERR_BUFFER, "java.lang.Integer[]", () -> world.send(new Integer[1], 1, MPI.INT, 0, 0));
            fails(MPI.ERR_BUFFER, "int[][]", () -> world.bcast(new int[1][1], 1, MPI.INT, 0));
            fails(MPI.ERR_BUFFER, "null", () -> world.send(null, 1, MPI.INT, 0, 0));
            fails(
                    MPI.ERR_BUFFER,
                    "read-only",
                    () -> world.recv(IntBuffer.wrap(four).asReadOnlyBuffer(), 1, MPI.INT, 0, 0));
            fails(MPI.ERR_COUNT, "-1", () -> world.send(four, -1, MPI.INT, 0, 0));
            fails(MPI.ERR_TYPE, "null", () -> world.send(four, 1, MPI.DATATYPE_NULL, 0, 0));
            fails(MPI.ERR_RANK, "no rank 2", () -> world.send(four, 1, MPI.INT, 2, 0));
            fails(MPI.ERR_TAG, "-1", () -> world.send(four, 1, MPI.INT, 0, MPI.ANY_TAG));
            fails(MPI.ERR_ROOT, "no rank -1", () -> world.bcast(four, 1, MPI.INT, -1));
            fails(MPI.ERR_OP, "MPI_BAND to MPI_FLOAT", () -> world.allReduce(four, 1, MPI.FLOAT, MPI.BAND));
            fails(MPI.ERR_ARG, "counts", () -> world.allGatherv(four, new int[1], new int[2], MPI.INT));
            fails(MPI.ERR_TOPOLOGY, "no topology", () -> world.neighborAllGather(four, 1, MPI.INT, four, 1, MPI.INT));
            fails(MPI.ERR_COMM, "cannot be freed", world::free);
            assertThat(worldRanksOf(world, world.getRank())).containsExactly(0, 1);

            world.setErrhandler(MPI.ERRORS_ARE_FATAL);
            assertThatThrownBy(() -> world.dup().send(four, 1, MPI.INT, 2, 0))
                    .isInstanceOf(ThreadJob.Aborted.class)
                    .hasMessageStartingWith(MPI.ERR_RANK + ": MPI error: there is no rank 2");
        });
    }

    private static int[] dims(int nodes, int... dims) {
        CartComm.createDims(nodes, dims);
        return dims;
    }

    private static int[] worldRanksOf(Comm comm, int worldRank) {
        int[] ranks = new int[comm.getSize()];
        comm.allGather(new int[] {worldRank}, 1, MPI.INT, ranks, 1, MPI.INT);
        return ranks;
    }
}
