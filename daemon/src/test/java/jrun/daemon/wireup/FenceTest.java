package jrun.daemon.wireup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import jrun.protocol.FenceId;
import jrun.protocol.FenceOrder;
import jrun.protocol.ProcessId;
import jrun.protocol.ProcessSet;
import jrun.protocol.Tag;
import jrun.rml.Names;
import jrun.rml.Rml;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The fences of job 1's only rank also name a rank of job 2. */
class FenceTest implements Rml.GatherHandler, WireUp.Waiter {
    private static final FenceId SET = FenceId.over(ProcessSet.of(List.of(new ProcessId(1, 0), new ProcessId(2, 0))));
    private static final FenceOrder OPENED =
            new FenceOrder.Opened(SET, 3, Names.range(0, 1).bounds(), 1);

    private final OneRankPool pool = new OneRankPool();
    private final List<String> events = new ArrayList<>();

    @BeforeEach
    void enter() {
        pool.rml.receiveGathers(Tag.FENCE, this);
        pool.wireUp(pool.channel(false)).enterFence(0, SET, WireUp.NO_ATTACHMENT, this);
    }

    @Test
    void aFenceContributesOnceItsGroupIsKnown() throws InterruptedException {
        assertThat(after(OPENED)).containsExactly("gathered 3");
    }

    @Test
    void aFenceThatBrokeFirstDoesNot() throws InterruptedException {
        assertThat(after(new FenceOrder.Broken(SET, "why"), OPENED)).containsExactly("the fence cannot complete: why");
    }

    private List<String> after(FenceOrder... orders) throws InterruptedException {
        List.of(orders).forEach(pool.fences::onOrder);
        pool.run();
        return events;
    }

    @Override
    public void onGathered(int group, int round, byte[] entries) {
        events.add("gathered " + group);
    }

    @Override
    public void onReleased(WireUp.Release release) {
        events.add("released");
    }

    @Override
    public void onFailed(String reason) {
        events.add(reason);
    }

    @Override
    public void onOverflow(int group, int round) {
        events.add("overflow");
    }
}
