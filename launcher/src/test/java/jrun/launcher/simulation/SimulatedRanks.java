package jrun.launcher.simulation;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import jrun.daemon.job.Ranks;
import jrun.daemon.wireup.WireUp;
import jrun.os.Signal;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOrder;

/** One job's {@link Rank}s on one node. They start one by one, as real ones do. */
final class SimulatedRanks implements Ranks {
    private static final Duration SPAWN = Duration.ofMillis(30);
    private static final Duration SWEEP = Duration.ofMillis(100);

    private final World world;
    private final VirtualLoop loop;
    private final List<Rank> started = new ArrayList<>();
    private final Deque<Rank> waiting = new ArrayDeque<>();
    private boolean stopped;
    private boolean swept;

    SimulatedRanks(World world, VirtualLoop loop, JobChannel channel, WireUp wireUp, Events events) {
        this.world = world;
        this.loop = loop;
        for (int rank : channel.ranks()) {
            waiting.add(new Rank(world, loop, channel.process(rank), wireUp, events));
        }
        loop.soon(SPAWN, this::startNext);
    }

    /** How many slots they need. */
    int held() {
        return swept ? 0 : started.size() + waiting.size();
    }

    void sweepNow() {
        swept = true;
        started.forEach(Rank::sweep);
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
            sweepNow();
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
