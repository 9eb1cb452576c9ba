package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.daemon.ExitStatus;
import jrun.daemon.job.Ranks;
import jrun.daemon.message.RankExit;
import jrun.daemon.os.Signal;
import jrun.daemon.spec.Stream;
import jrun.daemon.wireup.WireUp;

/** A simulated process that takes its program's {@link Step}s in turn, and the front end that stands for it. */
final class Rank implements WireUp.Member {
    /** What a rank exits with when a fence or a receive fails for want of another rank. */
    static final int ABANDONED = 1;

    private static final Duration SYSTEM_CALL = Duration.ofMillis(3);
    private static final Duration SHUTDOWN_HOOK = Duration.ofMillis(300);
    private static final long FIRST_PID = 1000;

    private final World world;
    private final Ledger ledger;
    private final VirtualLoop loop;
    private final int number;
    private final WireUp wireUp;
    private final Ranks.Events events;
    private final Iterator<Step> program;
    private final Map<Stream, Pipe> pipes = new EnumMap<>(Stream.class);
    private final InputPipe stdin;
    private final Map<Integer, Integer> unreceived = new HashMap<>();
    private final BitSet departed = new BitSet();
    private final Set<Signal> ignored = EnumSet.noneOf(Signal.class);
    private final List<Runnable> whenContinued = new ArrayList<>();
    private Runnable onNews = () -> {};
    private boolean alive;
    private boolean stopped;
    private boolean joined;
    private boolean hasStray;

    Rank(World world, VirtualLoop loop, int number, WireUp wireUp, Ranks.Events events) {
        this.world = world;
        this.ledger = world.ledger();
        this.loop = loop;
        this.number = number;
        this.wireUp = wireUp;
        this.events = events;
        this.program = world.scenario().program().apply(number).iterator();
        this.stdin = new InputPipe(loop);
        for (Stream stream : Stream.values()) {
            pipes.put(stream, new Pipe(loop, world.scheduler().random()));
        }
    }

    int number() {
        return number;
    }

    long pid() {
        return FIRST_PID + number;
    }

    World world() {
        return world;
    }

    WireUp wireUp() {
        return wireUp;
    }

    InputPipe stdin() {
        return stdin;
    }

    void start() {
        alive = true;
        ledger.onStarted(number);
        events.onStarted(number, pid(), pipes.get(Stream.STDOUT), pipes.get(Stream.STDERR), stdin);
        proceed();
    }

    void neverStart() {
        events.onEnded(RankExit.neverStarted(number));
    }

    /** Goes on to the next step. */
    void proceed() {
        loop.soon(SYSTEM_CALL, () -> whenRunning(() -> (program.hasNext() ? program.next() : Step.exit(0)).take(this)));
    }

    void proceedAfter(Duration time) {
        loop.schedule(time, this::proceed);
    }

    void join() {
        assertThat(wireUp.objectionTo(number)).isEmpty();
        joined = true;
        wireUp.join(number, this);
    }

    void leave() {
        if (joined) {
            joined = false;
            wireUp.leave(number);
        }
    }

    void write(Stream stream, byte[] data) {
        ledger.transcript(number, stream).onWritten(data);
        pipes.get(stream).write(data, this::proceed);
    }

    /** Waits for so many packets from {@code source}, and fails if it leaves first. */
    void receive(int source, int count) {
        onNews = () -> {};
        if (unreceived.getOrDefault(source, 0) >= count) {
            unreceived.merge(source, -count, Integer::sum);
            proceed();
        } else if (departed.get(source)) {
            exit(ABANDONED);
        } else {
            onNews = () -> receive(source, count);
        }
    }

    void ignore(Signal signal) {
        ignored.add(signal);
    }

    /** A child that keeps stdout open and outlives the rank. */
    void forkStray() {
        hasStray = true;
    }

    void signal(Signal signal) {
        ledger.onSignalled(number, signal);
        if (ignored.contains(signal)) {
            return;
        }
        switch (signal) {
            case STOP -> stopped = true;
            case CONT -> {
                stopped = false;
                whenContinued.forEach(task -> loop.execute(() -> whenRunning(task)));
                whenContinued.clear();
            }
            case TERM -> loop.soon(SHUTDOWN_HOOK, () -> whenRunning(() -> exit(ExitStatus.of(signal))));
            case KILL -> exit(ExitStatus.of(signal));
            default -> {}
        }
    }

    /** The daemon hears of the exit and of the closed socket in either order. */
    void exit(int status) {
        if (alive) {
            alive = false;
            ledger.onExited(number, status);
            stdin.onReaderGone();
            pipes.get(Stream.STDERR).onWritersGone();
            if (!hasStray) {
                pipes.get(Stream.STDOUT).onWritersGone();
            }
            loop.soon(SYSTEM_CALL, this::leave);
            loop.soon(SYSTEM_CALL, () -> events.onEnded(RankExit.exited(number, status)));
        }
    }

    /** Ends whatever is left of this rank. */
    void sweep() {
        alive = false;
        ledger.onSwept(number);
        pipes.values().forEach(Pipe::onWritersGone);
    }

    @Override
    public void onPacket(int source, byte[] data) {
        assertThat(departed.get(source))
                .as("rank %d's packet came after its departure", source)
                .isFalse();
        ledger.onPacket(source, number, data);
        unreceived.merge(source, 1, Integer::sum);
        loop.execute(() -> onNews.run());
    }

    @Override
    public void onDeparted(int[] ranks) {
        for (int rank : ranks) {
            departed.set(rank);
        }
        loop.execute(() -> onNews.run());
    }

    private void whenRunning(Runnable task) {
        if (stopped) {
            whenContinued.add(task);
        } else if (alive) {
            task.run();
        }
    }
}
