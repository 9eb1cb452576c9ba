package jrun.daemon;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import jrun.daemon.job.RankSignals.Reach;
import jrun.os.ErrorText;
import jrun.os.Signal;
import jrun.os.SignalHandlers;
import jrun.os.Threads;
import jrun.rml.EventLoop;

/**
 * What the signals that come to a remote daemon mean.
 *
 * <p>Slurm sends a step's signals either to its tasks alone or to all of its processes, as the site has chosen. The
 * task is {@code bootstrap.bash}, which passes on the name of each. So a signal that the task got is Slurm's, and if it
 * came to this process too, it has reached the ranks.
 */
final class DaemonSignals {
    private static final String FROM_TASK = "/dev/fd/5";
    /** Each name is padded to this, and written at once. */
    private static final int NAME_BYTES = 8;

    private static final List<Signal> ENDINGS = List.of(Signal.HUP, Signal.INT, Signal.TERM);
    private static final List<Signal> WARNINGS = List.of(
            Signal.ABRT,
            Signal.USR1,
            Signal.USR2,
            Signal.ALRM,
            Signal.URG,
            Signal.XCPU,
            Signal.VTALRM,
            Signal.PROF,
            Signal.WINCH,
            Signal.IO,
            Signal.PWR);

    /** How far apart the task's report of a signal and the signal itself may come. */
    private static final Duration TASK_DELAY = Duration.ofSeconds(1);

    private final Daemon daemon;
    private final EventLoop loop;
    private final boolean inStep;
    private final Map<Signal, Long> sentToTaskAtNs = new EnumMap<>(Signal.class);
    private final Thread reader = Threads.create("signals", this::readFromTask);

    DaemonSignals(Daemon daemon, EventLoop loop, boolean inStep) {
        this.daemon = daemon;
        this.loop = loop;
        this.inStep = inStep;
    }

    void install() {
        for (Signal signal : ENDINGS) {
            SignalHandlers.handle(signal, () -> loop.execute(() -> onEnding(signal)));
        }
        for (Signal signal : WARNINGS) {
            SignalHandlers.handle(signal, () -> loop.execute(() -> daemon.onStepSignal(signal, Reach.ALL_PROCESSES)));
        }
        if (inStep) {
            reader.start();
        }
    }

    /** Frees the thread that would delay the exit. */
    void close() {
        reader.interrupt();
    }

    private void onEnding(Signal signal) {
        if (!inStep) {
            daemon.windDown("it was sent " + signal);
            return;
        }
        daemon.onStepSignal(signal, Reach.ALL_PROCESSES);
        long earliestNs = loop.nanoTime() - TASK_DELAY.toNanos();
        loop.schedule(TASK_DELAY, () -> {
            if (sentToTaskAtNs.getOrDefault(signal, Long.MIN_VALUE) < earliestNs) {
                daemon.windDown("it was sent " + signal);
            }
        });
    }

    private void readFromTask() {
        try (FileChannel names = FileChannel.open(Path.of(FROM_TASK))) {
            ByteBuffer name = ByteBuffer.allocate(NAME_BYTES);
            while (names.read(name.clear()) == NAME_BYTES) {
                Signal signal = Signal.valueOf(new String(name.array(), US_ASCII).strip());
                loop.execute(() -> {
                    sentToTaskAtNs.put(signal, loop.nanoTime());
                    daemon.onStepSignal(signal, Reach.TASK);
                });
            }
        } catch (ClosedChannelException closed) {
            // The daemon is leaving.
        } catch (IOException e) {
            loop.execute(() -> daemon.quit("cannot hear of Slurm's signals: " + ErrorText.describe(e)));
        }
    }
}
