package jrun.launcher.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import jrun.launcher.simulation.Scheduler;
import jrun.launcher.simulation.VirtualLoop;
import jrun.protocol.RankExit;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class FailureOrderTest {
    private final Scheduler clock = new Scheduler(0);
    private final List<Integer> ordered = new ArrayList<>();
    private final FailureOrder failures = new FailureOrder(
            new VirtualLoop(clock),
            cause -> ordered.add(((Cause.RankFailed) cause).exit().rank()));

    @Test
    void aFailureWithNobodyAheadOfItCountsAtOnce() {
        failures.onDeparted(0);
        failures.onEnded(0);
        fail(1);

        assertThat(ordered).containsExactly(1);
    }

    @Test
    void aFailureIsHeldUntilTheRankThatLeftFirstHasEnded() {
        failures.onDeparted(0);
        fail(1);
        assertThat(ordered).isEmpty();

        failures.onEnded(0);
        assertThat(ordered).containsExactly(1);
    }

    @Test
    void aRankThatLeavesAndRunsOnHoldsAFailureForASecondOnly() {
        failures.onDeparted(0);
        fail(1);
        clock.advance(Duration.ofMillis(999));
        fail(2);
        assertThat(ordered).isEmpty();

        clock.advance(Duration.ofMillis(1));
        assertThat(ordered).containsExactly(1, 2);
    }

    @Test
    void aDepartureThatIsHeardAfterItsExitHoldsNobody() {
        failures.onEnded(0);
        failures.onDeparted(0);
        fail(1);

        assertThat(ordered).containsExactly(1);
    }

    @Property
    void inAnyOrderOfExitsTheFirstToLeaveIsBlamedFirstAndEachOnce(@ForAll("orders") List<Integer> exits) {
        ordered.clear();
        FailureOrder fresh = new FailureOrder(new VirtualLoop(clock), cause -> ordered.add(cause.status()));
        IntStream.range(0, exits.size()).forEach(fresh::onDeparted);
        exits.forEach(rank -> fresh.onFailure(rank, new Cause.Problem(rank, "", "")));

        assertThat(ordered).startsWith(0).containsExactlyInAnyOrderElementsOf(exits);
    }

    @Provide
    Arbitrary<List<Integer>> orders() {
        return Arbitraries.shuffle(0, 1, 2, 3, 4);
    }

    private void fail(int rank) {
        failures.onDeparted(rank);
        failures.onFailure(rank, new Cause.RankFailed(RankExit.exited(rank, 1), "n1"));
        failures.onEnded(rank);
    }
}
