package jrun.launcher.console;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import jrun.os.ErrorText;
import jrun.os.Threads;
import org.jspecify.annotations.Nullable;

/** Reads jrun's stdin, on a thread of its own, and only when a rank is ready for more. */
final class StdinReader {
    private static final int PIECE_BYTES = 256 << 10;
    private static final long RETRY_MS = 100;
    private static final byte[] NOTHING = {};

    private final Streams.Source stdin;
    private final Executor loop;
    private final Consumer<String> warn;
    private final BlockingQueue<Request> request = new ArrayBlockingQueue<>(1);
    private final Thread thread = Threads.create("stdin", this::serve);
    private @Nullable Consumer<byte[]> waiting;
    private boolean underWay;
    private boolean rewindWanted;
    private boolean anyGiven;
    private boolean warnedOfGap;

    /** A piece that came when the attempt which had asked for it was over. */
    private byte[] unclaimed = NOTHING;

    /** @param unclaimed the answer, unless it is empty or stdin can be rewound */
    @SuppressWarnings("ArrayRecordComponent")
    private record Request(boolean rewind, byte[] unclaimed) {}

    StdinReader(Streams.Source stdin, Executor loop, Consumer<String> warn) {
        this.stdin = stdin;
        this.loop = loop;
        this.warn = warn;
    }

    void read(Consumer<byte[]> then) {
        waiting = then;
        if (!underWay) {
            ask();
        }
    }

    void rewind() {
        waiting = null;
        rewindWanted = true;
    }

    void close() {
        thread.interrupt();
    }

    private void ask() {
        request.add(new Request(rewindWanted, unclaimed));
        underWay = true;
        rewindWanted = false;
        unclaimed = NOTHING;
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
    }

    private void onPiece(byte[] piece) {
        underWay = false;
        Consumer<byte[]> then = waiting;
        if (then != null && !rewindWanted) {
            waiting = null;
            anyGiven |= piece.length > 0;
            then.accept(piece);
            return;
        }
        unclaimed = piece;
        if (then != null) {
            ask();
        }
    }

    private void onNotRewound() {
        if (anyGiven && !warnedOfGap) {
            warnedOfGap = true;
            warn.accept("stdin is not a file, so what was sent to an earlier attempt is not sent again");
        }
    }

    private void serve() {
        ByteBuffer buffer = ByteBuffer.allocate(PIECE_BYTES);
        try {
            while (true) {
                Request next = request.take();
                byte[] piece = next.rewind && !tryRewind() && next.unclaimed.length > 0
                        ? next.unclaimed
                        : Arrays.copyOf(buffer.array(), fill(buffer.clear()));
                loop.execute(() -> onPiece(piece));
            }
        } catch (InterruptedException | ClosedChannelException closed) {
            stdin.close();
        }
    }

    private boolean tryRewind() throws ClosedChannelException {
        try {
            if (stdin.rewind()) {
                return true;
            }
            loop.execute(this::onNotRewound);
        } catch (ClosedChannelException e) {
            throw e;
        } catch (IOException e) {
            loop.execute(() -> warn.accept("cannot read stdin from its start again: " + ErrorText.describe(e)));
        }
        return false;
    }

    /** Returns 0 at the end. */
    private int fill(ByteBuffer buffer) throws InterruptedException, ClosedChannelException {
        while (true) {
            try {
                int count = stdin.read(buffer);
                if (count != 0) {
                    return Math.max(count, 0);
                }
            } catch (ClosedChannelException e) {
                throw e;
            } catch (IOException e) {
                warnUnlessWriteOnly(e);
                return 0;
            }
            Thread.sleep(RETRY_MS);
        }
    }

    /** nohup leaves stdin open for writing only, which means no input. */
    private void warnUnlessWriteOnly(IOException failure) {
        if (!"Bad file descriptor".equals(failure.getMessage())) {
            loop.execute(() -> warn.accept("cannot read stdin: " + ErrorText.describe(failure)));
        }
    }
}
