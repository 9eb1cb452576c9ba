package jrun.launcher.simulation;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import jrun.daemon.job.Ranks;
import jrun.daemon.wireup.WireUp;
import jrun.os.Signal;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOrder;
import jrun.protocol.Messenger;

/** One job's {@link Rank}s on one node. They start one by one, as real ones do. */
final class SimulatedRanks implements Ranks {
    private static final Duration SPAWN = Duration.ofMillis(30);
    private static final Duration SWEEP = Duration.ofMillis(100);
    private static final int WARDEN_TICKS = 30;

    private final World world;
    private final VirtualLoop loop;
    private final List<Rank> started = new ArrayList<>();
    private final Deque<Rank> waiting = new ArrayDeque<>();
    private boolean stopped;
    private boolean swept;
    private boolean starved;

    SimulatedRanks(World world, VirtualLoop loop, JobChannel channel, WireUp wireUp, Events events) {
        this.world = world;
        this.loop = loop;
        for (int rank : channel.ranks()) {
            waiting.add(new Rank(world, loop, channel.process(rank), wireUp, events));
        }
        loop.soon(SPAWN, this::startNext);
        if (channel.launch().restartable()
                && !loop.equals(world.stations().get(Messenger.LAUNCHER).loop())) {
            countWardenTicks(0);
        }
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
    public void onAnswer(JobOrder answer) {
        throw new AssertionError("no file was asked for");
    }

    @Override
    public void sweep(Consumer<Boolean> done) {
        loop.soon(SWEEP, () -> {
            sweepNow();
            done.accept(true);
        });
    }

    /** The warden is a process of its own, and runs on while the daemon is frozen. */
    private void countWardenTicks(int unfed) {
        if (unfed == WARDEN_TICKS) {
            starved = true;
            signal(Signal.KILL);
            started.forEach(Rank::sweep);
        } else if (!swept) {
            world.scheduler()
                    .after(
                            world.settings().heartbeatTimeout().dividedBy(WARDEN_TICKS),
                            () -> countWardenTicks(loop.isAwake() ? 0 : unfed + 1));
        }
    }

    private void startNext() {
        Rank rank = waiting.remove();
        // One that was on its way when the order came starts all the same.
        boolean tooLateToStop = !stopped || world.scheduler().random().nextInt(4) == 0;
        if (tooLateToStop && !starved) {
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
