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
import jrun.daemon.job.Ranks;
import jrun.daemon.wireup.WireUp;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.ProcessId;
import jrun.protocol.RankExit;
import jrun.protocol.spec.Stream;

/** A simulated process that takes its program's {@link Step}s in turn, and the front end that stands for it. */
final class Rank implements WireUp.Member {
    /** What a rank exits with when a fence or a receive fails for want of another rank. */
    static final int ABANDONED = 1;

    private static final Duration SYSTEM_CALL = Duration.ofMillis(3);
    private static final Duration SHUTDOWN_HOOK = Duration.ofMillis(300);
    private static final long FIRST_PID = 1000;

    private final World world;
    private final Oracle oracle;
    private final ProcessId id;
    private final VirtualLoop loop;
    private final int number;
    private final WireUp wireUp;
    private final Ranks.Events events;
    private final Iterator<Step> program;
    private final Map<Stream, Pipe> pipes = new EnumMap<>(Stream.class);
    private final InputPipe stdin;
    private final Map<ProcessId, Integer> unreceived = new HashMap<>();
    private final BitSet departed = new BitSet();
    private final Set<Signal> ignored = EnumSet.noneOf(Signal.class);
    private final List<Runnable> whenContinued = new ArrayList<>();
    private Runnable onNews = () -> {};
    private boolean alive;
    private boolean stopped;
    private boolean joined;
    private boolean hasStray;

    Rank(World world, VirtualLoop loop, ProcessId id, WireUp wireUp, Ranks.Events events) {
        this.world = world;
        this.oracle = world.job(id.job()).oracle(id.job());
        this.id = id;
        this.loop = loop;
        this.number = id.rank();
        this.wireUp = wireUp;
        this.events = events;
        this.program = world.job(id.job()).stepsOf(id).iterator();
        this.stdin = new InputPipe(loop);
        for (Stream stream : Stream.values()) {
            pipes.put(stream, new Pipe(loop, world.scheduler().random()));
        }
    }

    int number() {
        return number;
    }

    ProcessId id() {
        return id;
    }

    /** Another rank of the same job. */
    ProcessId peer(int rank) {
        return new ProcessId(id.job(), rank);
    }

    Oracle oracle() {
        return oracle;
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
        world.job(id.job()).onRankStarting(id);
        oracle.onStarted(number);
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

    void retryAfter(Duration time, Step step) {
        loop.schedule(time, () -> whenRunning(() -> step.take(this)));
    }

    void join() {
        assertThat(wireUp.refusalOf(number)).isEmpty();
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
        oracle.transcript(number, stream).onWritten(data);
        pipes.get(stream).write(data, this::proceed);
    }

    /** Waits for so many packets from {@code source}, and fails if it leaves first. */
    void receive(ProcessId source, int count) {
        onNews = () -> {};
        if (unreceived.getOrDefault(source, 0) >= count) {
            unreceived.merge(source, -count, Integer::sum);
            proceed();
        } else if (hasDeparted(source)) {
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
        oracle.onSignalled(number, signal);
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
            oracle.onExited(number, status);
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
        oracle.onSwept(number);
        pipes.values().forEach(Pipe::onWritersGone);
    }

    @Override
    public void onPacket(ProcessId source, byte[] data) {
        assertThat(hasDeparted(source))
                .as("the packet of %s came after its departure", source)
                .isFalse();
        oracle.onPacket(source, number, data);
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

    private boolean hasDeparted(ProcessId other) {
        return other.job() == id.job() && departed.get(other.rank());
    }

    private void whenRunning(Runnable task) {
        if (stopped) {
            whenContinued.add(task);
        } else if (alive) {
            task.run();
        }
    }
}
