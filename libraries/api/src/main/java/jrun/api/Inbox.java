package jrun.api;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The messages that have reached this rank and await a receive.
 *
 * <p>A message is <em>admitted</em> while there is budget for the whole of it, and its packets are then acknowledged as
 * they come. Otherwise it is <em>parked</em>: its packets are kept unacknowledged, so the sender's window bounds them.
 * It is admitted when there is room again, or when a receive asks for it.
 */
final class Inbox {
    private static final class Message {
        final Correspondent source;
        final int tag;
        final int length;
        final List<ByteBuffer> parkedChunks = new ArrayList<>(0);
        int arrived;

        /** Null while the message is parked. */
        @Nullable
        ByteBuffer payload;

        Message(Correspondent source, int tag, int length) {
            this.source = source;
            this.tag = tag;
            this.length = length;
        }
    }

    /** Its hash is spelt out as {@link Correspondent}'s is. */
    private record Pattern(Correspondent source, int tag) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Pattern pattern && pattern.tag == tag && pattern.source.equals(source);
        }

        @Override
        public int hashCode() {
            return 8191 * source.hashCode() + tag;
        }
    }

    private final long budget;

    /** Each message, oldest first, under the two (source, tag) patterns that match it. */
    private final Map<Pattern, Set<Message>> byPattern = new HashMap<>();

    private final Map<Correspondent, Message> unfinishedBySource = new HashMap<>();
    private final Set<Message> parked = new LinkedHashSet<>();
    private Map<Correspondent, Integer> dueAcks = new HashMap<>();
    private long admittedBytes;
    private long progress;

    Inbox(long budget) {
        this.budget = budget;
    }

    void onFirst(Correspondent source, int tag, int length, ByteBuffer chunk) {
        Message message = new Message(source, tag, length);
        index(new Pattern(source, tag), message);
        index(new Pattern(source.any(), tag), message);
        unfinishedBySource.put(source, message);
        parked.add(message);
        admitIfRoom(message);
        onMore(source, chunk);
    }

    void onMore(Correspondent source, ByteBuffer chunk) {
        Message message = unfinishedBySource.get(source);
        if (message == null) {
            throw new IllegalStateException(source + " continued a message that it had not begun");
        }
        message.arrived += chunk.remaining();
        if (message.payload == null) {
            message.parkedChunks.add(chunk);
        } else {
            absorb(message, message.payload, chunk);
        }
        if (message.arrived == message.length) {
            unfinishedBySource.remove(source);
        }
    }

    /** Forgets the message that a rank was in the middle of, if any. */
    void onCancel(Correspondent source) {
        Message message = unfinishedBySource.remove(source);
        if (message != null) {
            for (ByteBuffer chunk : message.parkedChunks) {
                acknowledge(source, chunk);
            }
            remove(message);
        }
    }

    /** Removes the oldest whole message that matches. If there is none, makes sure that one can become whole. */
    Job.@Nullable Envelope take(Correspondent source, int tag) {
        Message coming = null;
        for (Message message : byPattern.getOrDefault(new Pattern(source, tag), Set.of())) {
            if (message.arrived == message.length) {
                byte[] payload = admitNow(message).array();
                remove(message);
                progress++;
                return new Job.Envelope(message.source.rank(), tag, payload);
            }
            if (coming == null || message.payload != null) {
                coming = message;
            }
        }
        if (coming != null) {
            admitNow(coming);
        }
        return null;
    }

    boolean holdsUpSenders() {
        return !parked.isEmpty();
    }

    /** Grows whenever something is taken in or received. */
    long progress() {
        return progress;
    }

    /** Returns the cost to acknowledge to each rank since the last call. */
    Map<Correspondent, Integer> takeDueAcks() {
        if (dueAcks.isEmpty()) {
            return Map.of();
        }
        Map<Correspondent, Integer> acks = dueAcks;
        dueAcks = new HashMap<>();
        return acks;
    }

    private boolean admitIfRoom(Message message) {
        return admittedBytes + Packet.cost(message.length) <= budget && admit(message) != null;
    }

    private ByteBuffer admitNow(Message message) {
        ByteBuffer payload = message.payload != null ? message.payload : admit(message);
        if (payload == null) {
            throw new JobException("the heap has no room for a message of " + message.length + " bytes from "
                    + message.source + ". Raise -Xmx");
        }
        return payload;
    }

    /** Returns null, and leaves the message parked, if the heap is full. */
    private @Nullable ByteBuffer admit(Message message) {
        ByteBuffer payload;
        try {
            payload = ByteBuffer.allocate(message.length);
        } catch (OutOfMemoryError e) {
            return null;
        }
        message.payload = payload;
        admittedBytes += Packet.cost(message.length);
        parked.remove(message);
        for (ByteBuffer chunk : message.parkedChunks) {
            absorb(message, payload, chunk);
        }
        message.parkedChunks.clear();
        return payload;
    }

    private void absorb(Message message, ByteBuffer payload, ByteBuffer chunk) {
        acknowledge(message.source, chunk);
        payload.put(chunk);
        progress++;
    }

    private void acknowledge(Correspondent source, ByteBuffer chunk) {
        dueAcks.put(source, dueAcks.getOrDefault(source, 0) + Packet.cost(chunk.remaining()));
    }

    private void remove(Message message) {
        unindex(new Pattern(message.source, message.tag), message);
        unindex(new Pattern(message.source.any(), message.tag), message);
        if (!parked.remove(message)) {
            admittedBytes -= Packet.cost(message.length);
        }
        boolean room = true;
        while (room && !parked.isEmpty()) {
            room = admitIfRoom(parked.iterator().next());
        }
    }

    private void index(Pattern pattern, Message message) {
        Set<Message> messages = byPattern.get(pattern);
        if (messages == null) {
            messages = new LinkedHashSet<>(2);
            byPattern.put(pattern, messages);
        }
        messages.add(message);
    }

    private void unindex(Pattern pattern, Message message) {
        Set<Message> messages = byPattern.get(pattern);
        if (messages != null && messages.remove(message) && messages.isEmpty()) {
            byPattern.remove(pattern);
        }
    }
}
