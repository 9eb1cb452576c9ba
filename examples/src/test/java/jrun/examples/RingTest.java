package jrun.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jrun.junit.MpiTest;
import mpi.MPI;

/** A unit test of MPI code, which plain {@code mvn test} or an IDE runs. */
class RingTest {
    @MpiTest(ranks = 4)
    void eachRankHearsFromTheOneBefore() {
        int rank = MPI.COMM_WORLD.getRank();
        int before = (rank + 3) % 4;
        int[] value = {rank};

        MPI.COMM_WORLD.sendRecvReplace(value, 1, MPI.INT, (rank + 1) % 4, 0, before, 0);

        assertEquals(before, value[0]);
    }
}
