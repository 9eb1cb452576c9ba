package mpi;

import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import mpi.Ranks.Transport;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code --with-ft ulfm}. */
class DeathsTest {
    private static final int ROUNDS = 12;

    /** Ranks die at random steps, also in the middle of the others' recovery. */
    @Property(tries = 12)
    void theSurvivorsAgreeOnEveryResult(@ForAll @IntRange(min = 3, max = 6) int size, @ForAll long seed) {
        Random random = new Random(seed);
        int spared = random.nextInt(size);
        int[] lifetimes = random.ints(size, 0, 4 * ROUNDS).toArray();
        Map<Integer, List<Integer>> histories = new ConcurrentHashMap<>();
        Ranks ranks = tolerant(size, Transport.SHARED_MEMORY);
        ranks.run(world -> {
            int steps = world.getRank() == spared ? Integer.MAX_VALUE : lifetimes[world.getRank()];
            List<Integer> history = new ArrayList<>();
            Intracomm comm = world;
            while (history.size() < ROUNDS && steps-- > 0) {
                int[] members = {1 << world.getRank()};
                boolean done = true;
                try {
                    comm.allReduce(members, 1, MPI.INT, MPI.BOR);
                } catch (MPIException e) {
                    assertThat(e.getErrorClass()).isIn(MPI.ERR_PROC_FAILED, MPI.ERR_REVOKED);
                    comm.revoke();
                    done = false;
                }
                if (steps-- > 0 && comm.agree(done ? 1 : 0) == 1) {
                    history.add(members[0]);
                } else if (steps-- > 0) {
                    comm = comm.shrink();
                }
            }
            histories.put(world.getRank(), history);
            if (history.size() < ROUNDS) {
                ranks.die(world);
            }
        });
        List<Integer> whole = histories.get(spared);
        assertThat(whole).hasSize(ROUNDS).allMatch(members -> (members & 1 << spared) != 0);
        assertThat(histories.values())
                .allSatisfy(history -> assertThat(history).isEqualTo(whole.subList(0, history.size())));
    }

    @ParameterizedTest
    @EnumSource
    void aRevocationEndsWaitsThatHaveNothingToDoWithTheDead(Transport transport) {
        Ranks ranks = tolerant(4, transport);
        ranks.run(world -> {
            world.barrier();
            ranks.meet();
            switch (world.getRank()) {
                case 0 -> {
                    ranks.die(world);
                    return;
                }
                case 1 -> {
                    fails(MPI.ERR_PROC_FAILED, "rank 0", () -> world.recv(null, 0, MPI.INT, MPI.ANY_SOURCE, 0));
                    assertThat(world.ackFailed()).isEqualTo(1);
                    assertThat(world.iProbe(MPI.ANY_SOURCE, 0)).isNull();
                    world.revoke();
                }
                case 2 -> fails(MPI.ERR_REVOKED, "revoked", () -> world.recv(null, 0, MPI.INT, 3, 0));
                default -> fails(MPI.ERR_REVOKED, "revoked", () -> world.sSend(null, 0, MPI.INT, 2, 1));
            }
            assertThat(world.isRevoked()).isTrue();
            assertThat(world.shrink().allGatherObjects(world.getRank())).containsExactly(1, 2, 3);
        });
    }

    private static Ranks tolerant(int size, Transport transport) {
        return new Ranks(size, transport).with("JRUN_MPI_ULFM", "1");
    }
}
