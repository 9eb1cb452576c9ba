package jrun.protocol;

import static jrun.protocol.Messenger.LAUNCHER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import jrun.protocol.spec.Stream;
import jrun.rml.Link;
import jrun.rml.MemoryLink;
import jrun.rml.Names;
import jrun.rml.Rml;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A launcher with one daemon inside it, and one that stands for another process. */
class MessengerTest implements Rml.Listener {
    private static final int INSIDE = 1;
    private static final int OUTSIDE = 2;

    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final LocalMessages local = new LocalMessages();
    private final Messenger launcher = endpoint(LAUNCHER, local);
    private final Messenger inside = endpoint(INSIDE, local);
    private final Messenger outside = endpoint(OUTSIDE, new LocalMessages());
    private final List<Message> atLauncher = new ArrayList<>();
    private final List<Message> atInside = new ArrayList<>();
    private final List<Message> atOutside = new ArrayList<>();

    @BeforeEach
    void link() {
        local.addEndpoint(LAUNCHER);
        local.addEndpoint(INSIDE);
        link(INSIDE, inside);
        link(OUTSIDE, outside);
        launcher.receiveAlways(ClusterReport.class, (source, report) -> atLauncher.add(report));
        inside.receiveAlways(ClusterOrder.class, (source, order) -> atInside.add(order));
        outside.receiveAlways(ClusterOrder.class, (source, order) -> atOutside.add(order));
    }

    @Test
    void onlyAMessageThatLeavesTheProcessIsCopied() {
        Message report = new ClusterReport.Leaving("why");
        inside.report(report);
        outside.report(report);
        runTasks();

        assertThat(atLauncher).containsExactly(report, report);
        assertThat(atLauncher.get(0)).isSameAs(report);
        assertThat(atLauncher.get(1)).isNotSameAs(report);
    }

    @Test
    void messagesKeepTheirOrderWhicheverFormTheyTake() {
        Message first = new ClusterOrder.Probe("first");
        Message forBoth = new ClusterOrder.Probe("for both");
        Message last = new ClusterOrder.Probe("last");
        launcher.send(INSIDE, first);
        launcher.broadcast(Names.range(INSIDE, OUTSIDE + 1), forBoth);
        launcher.broadcast(Names.of(List.of(INSIDE)), last);
        launcher.broadcast(Names.of(List.of(OUTSIDE)), last);
        runTasks();

        assertThat(atInside).containsExactly(first, forBoth, last);
        assertThat(atInside.get(2)).isSameAs(last);
        assertThat(atOutside).containsExactly(forBoth, last);
    }

    @Test
    void aTicketIsGoodOnceAndOnlyFromThisProcess() {
        Message order = new ClusterOrder.Shutdown();
        ByteBuffer ticket = ByteBuffer.wrap(local.put(order));

        assertThat(local.take(OUTSIDE, ticket)).isEmpty();
        assertThat(local.take(INSIDE, ticket)).containsSame(order);
        assertThat(local.take(INSIDE, ticket)).isEmpty();
    }

    @Test
    void aSenderThatChangesAMessageFailsInTests() {
        byte[] data = {1};
        inside.report(new JobReport.Output(1, 0, Stream.STDOUT, data));
        data[0] = 2;
        launcher.receiveAlways(JobReport.class, (source, report) -> atLauncher.add(report));

        assertThatThrownBy(this::runTasks).hasMessageContaining("changed after it was sent");
    }

    private Messenger endpoint(int name, LocalMessages messages) {
        return new Messenger(new Rml<>(name, OUTSIDE + 1, Tag.class, tasks::add, this), messages);
    }

    private void link(int name, Messenger daemon) {
        MemoryLink link = new MemoryLink(LAUNCHER, name, tasks::add);
        launcher.rml().attach(link);
        daemon.rml().attach(link.farEnd());
    }

    private void runTasks() {
        while (!tasks.isEmpty()) {
            tasks.remove().run();
        }
    }

    @Override
    public void onLost(int name, Link.Loss loss) {
        throw new AssertionError(loss.reason());
    }

    @Override
    public void onOverflow(String problem) {
        throw new AssertionError(problem);
    }
}
