package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import jrun.junit.MpiTest;
import org.junit.jupiter.api.BeforeEach;

class MpjTest {
    private final Intracomm world = MPI.COMM_WORLD;
    private int rank;

    @BeforeEach
    void findRank() {
        rank = world.Rank();
    }

    @MpiTest
    void offsetsCountElementsAndAStatusHasFields() {
        int[] data = {0, 1, 2, 3, 4, 5, 6, 7};
        if (rank == 0) {
            world.Send(data, 1, 1, Datatype.Vector(3, 1, 2, MPI.INT), 1, 9);
            assertThatThrownBy(() -> world.Send(data, 0, 1, MPI.DOUBLE, 1, 0))
                    .hasMessage("MPI.DOUBLE needs an array of double, but the buffer is a int[]");
            assertThatThrownBy(() -> world.Send(data, 7, 2, MPI.INT, 1, 0))
                    .isInstanceOf(xdev.XDevException.class)
                    .hasMessageContaining("bytes 28 to 36");
        } else {
            Status status = world.Recv(data, 4, 4, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            assertThat(data).containsExactly(0, 1, 2, 3, 1, 3, 5, 7);
            assertThat(List.of(status.source, status.tag, status.count, status.Get_count(MPI.INT)))
                    .containsExactly(0, 9, 3, 3);
        }
    }

    @MpiTest(timeout = 30)
    void sendsOfUpTo128KibCrossAndOneArrayServesBothSidesOfASendrecv() {
        int[] data = new int[200_000];
        Arrays.fill(data, rank);
        world.Send(data, 0, 32_768, MPI.INT, 1 - rank, 0);
        assertThat(world.Recv(new int[32_768], 0, 32_768, MPI.INT, 1 - rank, 0).count)
                .isEqualTo(32_768);
        world.Sendrecv(data, 0, data.length, MPI.INT, 1 - rank, 0, data, 0, data.length, MPI.INT, 1 - rank, 0);
        assertThat(IntStream.of(data).distinct()).containsExactly(1 - rank);
    }

    @MpiTest
    void objectsAreCountedByAProbeAndStoredByAReceive() {
        for (int length : new int[] {2, 50_000}) {
            double[][] rows = new double[4][length];
            rows[2][1] = 7;
            Request sent = world.Isend(rows, 1, 3, MPI.OBJECT, 1 - rank, 0);
            assertThat(world.Probe(1 - rank, 0).Get_count(MPI.OBJECT)).isEqualTo(3);
            double[][] got = new double[5][];
            Status[] both =
                    Request.Waitall(new Request[] {null, sent, world.Irecv(got, 1, 4, MPI.OBJECT, 1 - rank, 0)});
            assertThat(both[0]).isNull();
            assertThat(both[2].Get_count(MPI.OBJECT)).isEqualTo(3);
            assertThat(got).isDeepEqualTo(new double[][] {null, rows[1], rows[2], rows[3], null});
        }
        String[] word = {"from " + rank};
        world.Sendrecv_replace(word, 0, 1, MPI.OBJECT, 1 - rank, 1, 1 - rank, 1);
        assertThat(word).containsExactly("from " + (1 - rank));
    }

    @MpiTest(ranks = 3)
    void collectivesMovePrimitivesAndObjectsAlike() {
        checkCollectives(MPI.INT, values -> values, array -> (int[]) array);
        checkCollectives(
                MPI.OBJECT,
                values -> IntStream.of(values).boxed().toArray(Integer[]::new),
                array -> Arrays.stream((Integer[]) array).mapToInt(each -> each).toArray());
    }

    @MpiTest(ranks = 3)
    void reductionsTakePairsAndUsersFunctions() {
        double[] best = new double[3];
        world.Allreduce(new double[] {rank == 0 ? 1 : 5, rank}, 0, best, 1, 1, MPI.DOUBLE2, MPI.MAXLOC);
        assertThat(best).containsExactly(0, 5, 1);
        int[] sum = new int[1];
        world.Reduce(new int[] {rank + 1}, 0, sum, 0, 1, MPI.INT, MPI.SUM, 1);
        assertThat(sum).containsExactly(rank == 1 ? 6 : rank + 1);
        world.Reduce_scatter(new int[] {rank, 10, 20}, 0, sum, 0, new int[] {1, 1, 1}, MPI.INT, MPI.SUM);
        assertThat(sum).containsExactly(new int[] {3, 30, 60}[rank]);

        Op join = new Op(
                new User_function() {
                    @Override
                    public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
                        if (in instanceof String[] words) {
                            ((String[]) inOut)[inOutOffset] = words[inOffset] + ((String[]) inOut)[inOutOffset];
                        } else {
                            ((int[]) inOut)[inOutOffset] =
                                    Integer.parseInt(((int[]) in)[inOffset] + "" + ((int[]) inOut)[inOutOffset]);
                        }
                    }
                },
                false);
        String[] text = new String[1];
        world.Scan(new String[] {"abc".substring(rank, rank + 1)}, 0, text, 0, 1, MPI.OBJECT, join);
        assertThat(text).containsExactly("abc".substring(0, rank + 1));
        world.Allreduce(new int[] {rank + 1}, 0, sum, 0, 1, MPI.INT, join);
        assertThat(sum).containsExactly(123);
    }

    @MpiTest(ranks = 4)
    void communicatorsKeepTheWaysOfMpjExpress() {
        Intracomm half = world.Split(rank < 2 ? MPI.UNDEFINED : 0, -rank);
        assertThat(List.of(half.Size(), half.Rank())).containsExactly(2, 1 - rank % 2);
        Intercomm inter = world.Create_intercomm(half, 0, rank < 2 ? 3 : 1, 0);
        assertThat(inter.Merge(rank < 2).Rank()).isEqualTo(3 - rank);
        assertThat(Comm.Compare(world, (Comm) world.clone())).isEqualTo(MPI.CONGRUENT);
        assertThat(world.Create(world.Group().Incl(new int[] {2})) == null).isEqualTo(rank != 2);

        Cartcomm grid = world.Create_cart(new int[] {2, 2}, new boolean[2], false);
        ShiftParms shift = grid.Shift(1, 1);
        assertThat(shift.rank_dest).isEqualTo(rank % 2 == 0 ? rank + 1 : -1);
        int[] value = {rank};
        grid.Sendrecv_replace(value, 0, 1, MPI.INT, shift.rank_dest, 0, shift.rank_source, 0);
        assertThat(value).containsExactly(rank & 2);
        assertThat(grid.Sub(new boolean[] {true, false}).Get().coords).containsExactly(rank / 2);
        assertThat(world.Create_graph(new int[] {1, 3, 4, 4}, new int[] {1, 0, 2, 1}, false)
                        .Neighbours(1))
                .containsExactly(0, 2);
    }

    @MpiTest
    void packedDataAndPersistentRequestsWork() {
        mpjbuf.Buffer buffer = new mpjbuf.Buffer(mpjbuf.BufferFactory.create(500), MPI.SEND_OVERHEAD, 500);
        Datatype ends =
                Datatype.Struct(new int[] {1, 1, 1}, new int[] {0, 2, 4}, new Datatype[] {MPI.LONG, MPI.LONG, MPI.UB});
        assertThat(List.of(ends.Size(), ends.Extent())).containsExactly(2, 4);
        int end = world.Pack(
                new String[] {"é"}, 0, 1, MPI.OBJECT, buffer, world.Pack(new long[] {1, 2, 3}, 0, 1, ends, buffer, 0));
        Prequest transfer = rank == 0
                ? world.Ssend_init(buffer, 0, end, MPI.PACKED, 1, 0)
                : world.Recv_init(buffer = new mpjbuf.Buffer(500), 0, 500, MPI.PACKED, 0, 0);
        transfer.Start();
        assertThat(Request.Waitany(new Request[] {MPI.REQUEST_NULL, transfer}).index)
                .isEqualTo(1);
        long[] numbers = new long[2];
        String[] text = new String[1];
        assertThat(world.Unpack(buffer, world.Unpack(buffer, 0, numbers, 0, 2, MPI.LONG), text, 0, 1, MPI.OBJECT))
                .isEqualTo(end);
        assertThat(numbers).containsExactly(1, 3);
        assertThat(text).containsExactly("é");
    }

    private void checkCollectives(Datatype type, Function<int[], Object> make, Function<Object, int[]> read) {
        Object own = make.apply(new int[] {-1, 10 * rank, 10 * rank + 1, 10 * rank + 2});
        Object got = make.apply(new int[4]);
        world.Allgather(own, 1, 1, type, got, 1, 1, type);
        assertThat(read.apply(got)).containsExactly(0, 0, 10, 20);
        world.Alltoall(own, 1, 1, type, got, 1, 1, type);
        assertThat(read.apply(got)).containsExactly(0, rank, 10 + rank, 20 + rank);
        got = make.apply(new int[4]);
        world.Gatherv(own, 2, rank, type, got, 1, new int[] {0, 1, 2}, new int[] {0, 2, 0}, type, 1);
        world.Bcast(got, 1, 3, type, 1);
        assertThat(read.apply(got)).containsExactly(0, 21, 22, 11);
        world.Scatter(own, 1, 1, type, got, 0, 1, type, 2);
        assertThat(read.apply(got)[0]).isEqualTo(20 + rank);
    }
}
