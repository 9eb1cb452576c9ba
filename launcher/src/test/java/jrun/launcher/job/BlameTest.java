package jrun.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import jrun.daemon.message.RankExit;
import jrun.launcher.simulation.Scheduler;
import jrun.launcher.simulation.VirtualLoop;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class BlameTest {
    private final Scheduler clock = new Scheduler(0);
    private final List<Integer> blamed = new ArrayList<>();
    private final Blame blame = new Blame(
            new VirtualLoop(clock),
            cause -> blamed.add(((Cause.RankFailed) cause).exit().rank()));

    @Test
    void aFailureWithNobodyAheadOfItCountsAtOnce() {
        blame.onDeparted(0);
        blame.onEnded(0);
        fail(1);

        assertThat(blamed).containsExactly(1);
    }

    @Test
    void aFailureIsHeldUntilTheRankThatLeftFirstHasEnded() {
        blame.onDeparted(0);
        fail(1);
        assertThat(blamed).isEmpty();

        blame.onEnded(0);
        assertThat(blamed).containsExactly(1);
    }

    @Test
    void aRankThatLeavesAndRunsOnHoldsAFailureForASecondOnly() {
        blame.onDeparted(0);
        fail(1);
        clock.advance(Duration.ofMillis(999));
        fail(2);
        assertThat(blamed).isEmpty();

        clock.advance(Duration.ofMillis(1));
        assertThat(blamed).containsExactly(1, 2);
    }

    @Test
    void aDepartureThatIsHeardAfterItsExitHoldsNobody() {
        blame.onEnded(0);
        blame.onDeparted(0);
        fail(1);

        assertThat(blamed).containsExactly(1);
    }

    @Property
    void inAnyOrderOfExitsTheFirstToLeaveIsBlamedFirstAndEachOnce(@ForAll("orders") List<Integer> exits) {
        blamed.clear();
        Blame fresh = new Blame(new VirtualLoop(clock), cause -> blamed.add(cause.status()));
        IntStream.range(0, exits.size()).forEach(fresh::onDeparted);
        exits.forEach(rank -> fresh.onFailure(rank, new Cause.Problem(rank, "", "")));

        assertThat(blamed).startsWith(0).containsExactlyInAnyOrderElementsOf(exits);
    }

    @Provide
    Arbitrary<List<Integer>> orders() {
        return Arbitraries.shuffle(0, 1, 2, 3, 4);
    }

    private void fail(int rank) {
        blame.onDeparted(rank);
        blame.onFailure(rank, new Cause.RankFailed(RankExit.exited(rank, 1), "n1"));
        blame.onEnded(rank);
    }
}
