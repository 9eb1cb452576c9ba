package jrun.daemon.job;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.protocol.spec.Stream;
import jrun.rml.EventLoop.Timer;

/**
 * Reads the node's ranks' output and sends it on in whole lines. While the launcher's credit is spent no pipe is read,
 * so a slow reader slows the ranks.
 */
final class OutputRelay {
    /** A partial line goes out after this much silence, so that prompts and progress bars show. */
    private static final Duration SILENCE = Duration.ofMillis(100);

    /** All of the node's partial lines together. */
    private static final int PARTIAL_BUDGET_BYTES = 16 << 20;

    private static final Duration DRAIN_TICK = Duration.ofMillis(50);

    /** More than a pipe holds, so whoever has written this much since the drain began is no rank. */
    private static final long DRAIN_BYTES = 2 << 20;

    private final JobChannel channel;
    private final OutputQueue queue;
    private final Set<Source> open = new LinkedHashSet<>();
    private final Deque<Runnable> paused = new ArrayDeque<>();
    private long partialBytes;
    private boolean closed;
    private Runnable onSourceEnded = () -> {};

    OutputRelay(JobChannel channel) {
        this.channel = channel;
        this.queue = new OutputQueue(channel);
    }

    void add(int rank, Stream stream, Ranks.Outlet outlet) {
        Source source = new Source(rank, stream, outlet);
        open.add(source);
        source.readWhenThereIsCredit();
    }

    /** Sends text as if the rank had written it, and runs {@code taken} when there is credit for more. */
    void insert(int rank, Stream stream, byte[] text, Runnable taken) {
        if (closed) {
            taken.run();
            return;
        }
        queue.add(new JobReport.Output(channel.job(), rank, stream, text));
        paused.add(taken);
        resume();
    }

    /** A rank that never pauses, and never ends its line, may print for long before any of it is sent. */
    boolean hasPartialLine() {
        return partialBytes > 0;
    }

    void onCredit(int cost) {
        queue.onCredit(cost);
        resume();
    }

    void onTurn() {
        queue.onTurn();
        resume();
    }

    /** From now on output is read and dropped, so that no rank blocks on its way out. */
    void discard() {
        queue.discard();
        resume();
    }

    /** Waits until every pipe has ended or, after {@code timeout}, is merely being held open by a stray. */
    void drain(Duration timeout, Runnable then) {
        new Drain(timeout, then).check();
    }

    /** Gives up the remaining pipes, and runs {@code sent} once all that was read has gone out. */
    void close(Runnable sent) {
        List.copyOf(open).forEach(Source::end);
        closed = true;
        while (!paused.isEmpty()) {
            paused.remove().run();
        }
        queue.whenEmpty(sent);
    }

    private void resume() {
        while (queue.isEmpty() && !paused.isEmpty()) {
            paused.remove().run();
        }
    }

    private final class Source {
        private final int rank;
        private final Stream stream;
        private final Ranks.Outlet outlet;
        private final LineBuffer lines = new LineBuffer();
        private Timer silence = Timer.NONE;
        private long bytesRead;

        Source(int rank, Stream stream, Ranks.Outlet outlet) {
            this.rank = rank;
            this.stream = stream;
            this.outlet = outlet;
        }

        void readWhenThereIsCredit() {
            if (closed) {
                return;
            }
            if (queue.isEmpty()) {
                outlet.read(this::onRead);
                watchSilence();
            } else {
                paused.add(this::readWhenThereIsCredit);
            }
        }

        private void onRead(byte[] data) {
            silence.cancel();
            if (!open.contains(this)) {
                return;
            }
            if (data.length == 0) {
                end();
                onSourceEnded.run();
                return;
            }
            bytesRead += data.length;
            partialBytes += data.length;
            send(lines.add(data));
            if (partialBytes > PARTIAL_BUDGET_BYTES || isRedraw(data)) {
                send(lines.flush());
            }
            readWhenThereIsCredit();
        }

        /** A progress bar on a terminal may never fall silent for long enough to be seen otherwise. */
        private boolean isRedraw(byte[] data) {
            return channel.launch().spec().streams().interactive()
                    && (data[0] == '\r' || data[data.length - 1] == '\r');
        }

        /** Only while a read is waiting: a rank that is being held back is not silent. */
        private void watchSilence() {
            if (!lines.isEmpty()) {
                silence = channel.loop().schedule(SILENCE, () -> {
                    if (outlet.isDry()) {
                        send(lines.flush());
                    } else {
                        watchSilence();
                    }
                });
            }
        }

        private void send(byte[] data) {
            if (data.length > 0) {
                partialBytes -= data.length;
                queue.add(new JobReport.Output(channel.job(), rank, stream, data));
            }
        }

        void end() {
            silence.cancel();
            open.remove(this);
            outlet.close();
            send(lines.flush());
        }
    }

    private final class Drain {
        private final Runnable then;
        /** With how much had been read from each when the drain began. */
        private final Map<Source, Long> unsettled = new HashMap<>();

        private long ticksLeft;
        private Timer tick = Timer.NONE;

        Drain(Duration timeout, Runnable then) {
            this.then = then;
            this.ticksLeft = timeout.toMillis() / DRAIN_TICK.toMillis();
            open.forEach(source -> unsettled.put(source, source.bytesRead));
            onSourceEnded = this::check;
        }

        void check() {
            tick.cancel();
            unsettled.keySet().retainAll(open);
            if (unsettled.isEmpty()) {
                onSourceEnded = () -> {};
                then.run();
            } else {
                tick = channel.loop().schedule(DRAIN_TICK, this::onTick);
            }
        }

        private boolean isHeldOpen(Source source) {
            return source.bytesRead - unsettled.getOrDefault(source, 0L) > DRAIN_BYTES || source.outlet.isDry();
        }

        private void onTick() {
            if (--ticksLeft <= 0) {
                unsettled.keySet().removeIf(this::isHeldOpen);
            }
            check();
        }
    }
}
