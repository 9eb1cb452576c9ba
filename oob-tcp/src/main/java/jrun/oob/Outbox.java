package jrun.oob;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What a link has yet to send. It holds the senders' own arrays, and makes frames of them only as fast as the wire
 * takes them, so a broadcast is in memory once. Any thread may add; the network thread drains.
 */
final class Outbox {
    static final long MAX_BYTES = 128 << 20;

    /** What an entry costs beside its payload, so that empty messages are bounded too. */
    private static final int ENTRY_BYTES = 64;
    /** Shorter pieces are copied together, as each buffer costs more than a short copy. */
    private static final int SHORT_BYTES = 8 << 10;

    private final Queue<Entry> entries = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytes = new AtomicLong();
    /** How much of the first entry is on the wire. */
    private int sent;

    /** Where frames go. */
    interface Wire {
        boolean isWritable();

        /** Takes bytes that will not change. */
        void write(ByteBuffer bytes);

        /** Runs the task once all that was written so far has left this process, or cannot. */
        void afterWrites(Runnable task);
    }

    private sealed interface Entry {}

    private record Message(ByteBuffer head, ByteBuffer body) implements Entry {
        int length() {
            return head.capacity() + body.capacity();
        }
    }

    private record Signal(Frame kind, @Nullable Runnable sent) implements Entry {}

    /** Queues a message, unless the outbox is full. */
    boolean offer(byte[] head, byte[] body) {
        Message message = new Message(ByteBuffer.wrap(head), ByteBuffer.wrap(body));
        if (bytes.get() + cost(message) > MAX_BYTES) {
            return false;
        }
        bytes.addAndGet(cost(message));
        return entries.add(message);
    }

    /** Queues a signal behind the messages; {@code sent} runs once it has left, or has been discarded. */
    void signal(Frame kind, @Nullable Runnable sent) {
        entries.add(new Signal(kind, sent));
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Writes frames for as long as the wire takes them. */
    void drainTo(Wire wire, Packer packer) {
        for (Entry entry = entries.peek(); entry != null && wire.isWritable(); entry = entries.peek()) {
            if (entry instanceof Message message) {
                writeFrame(message, wire, packer);
            } else if (entries.remove() instanceof Signal signal) {
                packer.putInt(signal.kind().header(0), wire);
                Runnable task = signal.sent();
                if (task != null) {
                    packer.emit(wire);
                    wire.afterWrites(task);
                }
            }
        }
        packer.emit(wire);
    }

    /** Drops all that is queued. Once the link has ended, any thread may call it. */
    void discard() {
        for (Entry entry = entries.poll(); entry != null; entry = entries.poll()) {
            Runnable task = entry instanceof Signal signal ? signal.sent() : null;
            if (task != null) {
                task.run();
            }
        }
    }

    private void writeFrame(Message message, Wire wire, Packer packer) {
        int length = message.length();
        boolean whole = length <= Frame.MAX_PAYLOAD_BYTES;
        if (!whole && sent == 0) {
            packer.putInt(Frame.BEGIN.header(Integer.BYTES), wire);
            packer.putInt(length, wire);
        }
        int count = Math.min(length - sent, Frame.MAX_PAYLOAD_BYTES);
        packer.putInt((whole ? Frame.MESSAGE : Frame.PART).header(count), wire);
        int fromHead = Math.min(count, message.head().remaining());
        packer.put(message.head(), fromHead, wire);
        packer.put(message.body(), count - fromHead, wire);
        sent += count;
        if (sent == length) {
            sent = 0;
            entries.remove();
            bytes.addAndGet(-cost(message));
        }
    }

    private static int cost(Message message) {
        return ENTRY_BYTES + message.length();
    }

    /** Gathers headers and short payloads into few buffers. One serves all outboxes, and is empty between drains. */
    static final class Packer {
        private final ByteBuffer gathered = ByteBuffer.allocate(8 * SHORT_BYTES);

        private void putInt(int value, Wire wire) {
            makeRoom(Integer.BYTES, wire);
            gathered.putInt(value);
        }

        private void put(ByteBuffer source, int count, Wire wire) {
            ByteBuffer piece = source.slice(source.position(), count);
            source.position(source.position() + count);
            if (count < SHORT_BYTES) {
                makeRoom(count, wire);
                gathered.put(piece);
            } else {
                emit(wire);
                wire.write(piece);
            }
        }

        private void makeRoom(int count, Wire wire) {
            if (gathered.remaining() < count) {
                emit(wire);
            }
        }

        private void emit(Wire wire) {
            if (gathered.position() > 0) {
                byte[] copy = Arrays.copyOf(gathered.array(), gathered.position());
                gathered.clear();
                wire.write(ByteBuffer.wrap(copy));
            }
        }
    }
}
