package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import jrun.launcher.console.Event;
import jrun.launcher.console.JobTerminal;
import jrun.launcher.console.Terminal;
import jrun.launcher.plan.Placement;
import jrun.launcher.plan.output.OutputFormat;
import jrun.protocol.spec.Stream;
import jrun.rml.Credit;
import jrun.rml.EventLoop.Timer;

/** The user's end: a reader of output that takes its time, and a source of input. */
final class SimulatedTerminal implements Terminal {
    static final int INPUT_PIECE_BYTES = 8 << 10;
    private static final Duration TYPING = Duration.ofMillis(5);

    /** The longest piece is a partial line of 1 MiB and one more read. */
    private static final long LONG_LINES_BYTES = 16 * ((1L << 20) + Pipe.CAPACITY);

    private final World world;
    private final VirtualLoop loop;
    private final List<Oracle> attempts = new ArrayList<>();
    private final List<Event.Restarting> restarts = new ArrayList<>();
    private final Timeline timeline;
    private final long backlogLimit;
    private final Deque<Runnable> backlog = new ArrayDeque<>();
    private final List<String> said = new ArrayList<>();
    private final List<Integer> pieceSizes = new ArrayList<>();
    private Oracle oracle;
    private Timer typing = Timer.NONE;
    private Optional<Runnable> whenWritten = Optional.empty();
    private OptionalInt spawnedStatus = OptionalInt.empty();
    private long backlogBytes;
    private long peakBacklogBytes;
    private long inputGiven;
    private boolean reading;
    private boolean hurried;
    private Timer reader = Timer.NONE;

    SimulatedTerminal(World world, VirtualLoop loop, Oracle oracle, Timeline timeline) {
        this.oracle = oracle;
        this.timeline = timeline;
        this.world = world;
        this.loop = loop;
        int daemons = Math.max(1, world.scenario().hosts().size());
        this.backlogLimit = (long) daemons * Credit.windowFor(daemons) + LONG_LINES_BYTES;
    }

    /** That of the latest attempt. */
    Oracle oracle() {
        return oracle;
    }

    /** One for each attempt that the launcher has begun. */
    List<Oracle> attempts() {
        return attempts;
    }

    List<Event.Restarting> restarts() {
        return restarts;
    }

    List<String> said() {
        return said;
    }

    List<Integer> pieceSizes() {
        return pieceSizes;
    }

    long peakBacklogBytes() {
        return peakBacklogBytes;
    }

    long inputGiven() {
        return inputGiven;
    }

    @Override
    public void say(String text) {
        said.add(text);
    }

    @Override
    public void trace(String line) {}

    @Override
    public void showProgress(String text) {}

    @Override
    public void endProgress() {}

    @Override
    public void record(Event event) {
        if (event instanceof Event.JobStarted started) {
            assertThat(restarts).as("the restarts that were announced").hasSameSizeAs(attempts);
            if (!attempts.isEmpty() || oracle.size() != started.ranks()) {
                oracle = new Oracle(started.ranks(), timeline);
            }
            attempts.add(oracle);
            timeline.reach(Stage.LAUNCH);
        } else if (event instanceof Event.Restarting restart) {
            restarts.add(restart);
        } else if (event instanceof Event.SpawnedEnded ended) {
            spawnedStatus = OptionalInt.of(ended.status());
        }
    }

    @Override
    public JobTerminal forSpawned(Event.Lineage lineage, Placement placement) {
        return world.jobOf(placement.spec().shared()).terminal();
    }

    /** That of a spawned job which has ended. */
    OptionalInt spawnedStatus() {
        return spawnedStatus;
    }

    @Override
    public void use(OutputFormat format) {}

    @Override
    public void list(String text) {}

    @Override
    public void write(int rank, Stream stream, byte[] data, Runnable written) {
        assertThat(timeline.stage()).as("the stage at which output came").isLessThan(Stage.OVER);
        oracle.transcript(rank, stream).onShown(data);
        int bytes = data.length;
        pieceSizes.add(bytes);
        backlogBytes += bytes;
        peakBacklogBytes = Math.max(peakBacklogBytes, backlogBytes);
        assertThat(backlogBytes).as("the launcher's backlog").isLessThanOrEqualTo(backlogLimit);
        backlog.add(() -> {
            backlogBytes -= bytes;
            written.run();
        });
        if (backlog.size() == 1) {
            awaitReader();
        }
    }

    @Override
    public void whenWritten(Runnable then) {
        whenWritten = Optional.of(then);
        awaitReader();
    }

    @Override
    public boolean isBacklogged() {
        return !backlog.isEmpty();
    }

    @Override
    public void hurry() {
        hurried = true;
        awaitReader();
    }

    @Override
    public void read(Consumer<byte[]> then) {
        assertThat(reading).as("an earlier read of stdin is open").isFalse();
        reading = true;
        typing = loop.schedule(world.scheduler().upTo(TYPING), () -> {
            int wanted = 1 + world.scheduler().random().nextInt(INPUT_PIECE_BYTES);
            byte[] piece = new byte[(int) Math.min(wanted, world.scenario().inputBytes() - inputGiven)];
            for (int i = 0; i < piece.length; i++) {
                piece[i] = Oracle.inputAt(inputGiven++);
            }
            reading = false;
            then.accept(piece);
        });
    }

    /** The input is a file. */
    @Override
    public void rewindInput() {
        typing.cancel();
        reading = false;
        inputGiven = 0;
    }

    private void awaitReader() {
        reader.cancel();
        if (backlog.isEmpty()) {
            whenWritten.ifPresent(loop::execute);
            whenWritten = Optional.empty();
        } else {
            Duration pause = hurried
                    ? Duration.ZERO
                    : world.scheduler().upTo(world.scenario().readerPause());
            reader = loop.schedule(pause, () -> {
                Runnable written = backlog.remove();
                awaitReader();
                written.run();
            });
        }
    }
}
