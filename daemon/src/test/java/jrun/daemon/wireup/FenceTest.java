package jrun.daemon.wireup;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.ProcessLimits;
import jrun.protocol.FenceId;
import jrun.protocol.FenceOrder;
import jrun.protocol.JobChannel;
import jrun.protocol.Launch;
import jrun.protocol.Messenger;
import jrun.protocol.ProcessId;
import jrun.protocol.ProcessSet;
import jrun.protocol.Tag;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.RankMap;
import jrun.rml.Link;
import jrun.rml.Names;
import jrun.rml.Rml;
import jrun.rml.ThreadLoop;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A pool of one endpoint, on which job 1 has its only rank. Its fences also name a rank of job 2. */
class FenceTest implements Rml.GatherHandler, Rml.Listener, WireUp.Waiter {
    private static final FenceId SET = FenceId.over(ProcessSet.of(List.of(new ProcessId(1, 0), new ProcessId(2, 0))));
    private static final FenceOrder OPENED =
            new FenceOrder.Opened(SET, 3, Names.range(0, 1).bounds(), 1);

    private final ThreadLoop loop = new ThreadLoop();
    private final Rml<Tag> rml = new Rml<>(0, 1, Tag.class, loop, this);
    private final NodeFences fences = new NodeFences(rml);
    private final List<String> events = new ArrayList<>();

    @BeforeEach
    void enter() {
        rml.receiveGathers(Tag.FENCE, this);
        JobSpec spec = new JobSpec(
                List.of("n0"),
                RankMap.of(0),
                List.of(),
                List.of(1),
                new JobSpec.Slots(1, List.of(1), List.of()),
                Binding.NONE,
                Map.of(),
                new JobSpec.Streams(0, 0, false, false),
                List.of(),
                Map.of(),
                false,
                Optional.empty());
        Launch launch = new Launch(
                1,
                "id",
                spec.shared(),
                Names.range(0, 1).bounds(),
                Duration.ZERO,
                Duration.ofDays(1),
                ProcessLimits.INHERITED,
                "run",
                0,
                0,
                false,
                false,
                Optional.empty(),
                false,
                0,
                Optional.empty());
        WireUp wireUp = new WireUp(
                new JobChannel(launch, spec.byHost(Map.of()).get(0), new Messenger(rml), loop),
                fences,
                rank -> {},
                (rank, stream, text, taken) -> {});
        wireUp.enterFence(0, SET, WireUp.NO_ATTACHMENT, this);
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
        List.of(orders).forEach(fences::onOrder);
        loop.execute(loop::stop);
        loop.run();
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

    @Override
    public void onOverflow(String problem) {
        events.add(problem);
    }

    @Override
    public void onLost(int name, Link.Loss loss) {
        events.add(loss.reason());
    }
}
