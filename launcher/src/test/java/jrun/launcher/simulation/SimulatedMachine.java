package jrun.launcher.simulation;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jrun.daemon.job.Machine;
import jrun.daemon.job.Ranks;
import jrun.daemon.message.JobChannel;
import jrun.daemon.message.JobOrder;
import jrun.daemon.message.NodeView;
import jrun.daemon.message.RankStatus;
import jrun.daemon.os.Signal;
import jrun.daemon.spec.NodeFacts;
import jrun.daemon.wireup.WireUp;

/** A node that runs one job of {@link Rank}s. It starts them one by one, as the real one does. */
final class SimulatedMachine implements Machine, Ranks {
    private static final NodeFacts FACTS = NodeFacts.probe();
    private static final Duration SPAWN = Duration.ofMillis(30);
    private static final Duration SWEEP = Duration.ofMillis(100);

    private final World world;
    private final VirtualLoop loop;
    private final List<Rank> started = new ArrayList<>();
    private final Deque<Rank> waiting = new ArrayDeque<>();
    private boolean stopped;

    SimulatedMachine(World world, VirtualLoop loop) {
        this.world = world;
        this.loop = loop;
    }

    /** The warden's work. */
    void onDaemonKilled() {
        started.forEach(Rank::sweep);
    }

    @Override
    public void anyAliveIn(Set<Long> groups, Consumer<Boolean> then) {
        then.accept(false);
    }

    @Override
    public void inspect(List<RankStatus> census, boolean withStacks, Consumer<NodeView> then) {
        then.accept(new NodeView(census, List.of()));
    }

    @Override
    public NodeFacts facts() {
        return FACTS;
    }

    @Override
    public Ranks start(JobChannel channel, WireUp wireUp, Events events) {
        for (int rank : channel.ranks()) {
            waiting.add(new Rank(world, loop, rank, wireUp, events));
        }
        loop.soon(SPAWN, this::startNext);
        return this;
    }

    @Override
    public void stopStarting() {
        stopped = true;
    }

    @Override
    public void signal(Signal signal) {
        started.forEach(rank -> rank.signal(signal));
    }

    @Override
    public void kill(long pid) {
        started.stream().filter(rank -> rank.pid() == pid).forEach(rank -> rank.signal(Signal.KILL));
    }

    @Override
    public void onFiles(JobOrder answer) {
        throw new AssertionError("no file was asked for");
    }

    @Override
    public void sweep(Runnable done) {
        loop.soon(SWEEP, () -> {
            started.forEach(Rank::sweep);
            done.run();
        });
    }

    private void startNext() {
        Rank rank = waiting.remove();
        // One that was on its way when the order came starts all the same.
        boolean tooLateToStop = !stopped || world.scheduler().random().nextInt(4) == 0;
        if (tooLateToStop) {
            started.add(rank);
            rank.start();
        } else {
            rank.neverStart();
        }
        if (!waiting.isEmpty()) {
            loop.soon(SPAWN, this::startNext);
        }
    }
}
