package mpi.internal.engine;

import mpi.internal.Failure;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/** A receive or a probe, and once it is done, what it found. */
public final class Receive extends Operation {
    /** What to do with the message that matches. */
    public enum Mode {
        RECEIVE,
        /** Only look at it. */
        PROBE,
        /** Set it aside, for {@link Engine#receiveClaimed}. */
        CLAIM
    }

    final Mode mode;
    final Context context;
    final Region buffer;
    private final Matcher matcher;

    /** What is wanted, and after a match, what was found. */
    int source;

    int tag;

    /** Its place among the posted receives, counted from 1; or 0 if it is not among them. */
    long postedAs;

    @Nullable
    Arrival claimed;

    long received;
    private long messageSize;

    Receive(Matcher matcher, Mode mode, Context context, int source, int tag, Region buffer) {
        this.matcher = matcher;
        this.mode = mode;
        this.context = context;
        this.source = source;
        this.tag = tag;
        this.buffer = buffer;
    }

    public int source() {
        return source;
    }

    public int tag() {
        return tag;
    }

    /** How many bytes were received, or for a probe, would be. */
    public long size() {
        return mode == Mode.RECEIVE ? Math.min(messageSize, buffer.size()) : messageSize;
    }

    @Override
    public String describe() {
        return "a message from " + context.describe(source, tag);
    }

    @Override
    public @Nullable Failure whyImpossible(boolean blocked) {
        return postedAs == 0 ? null : matcher.whyImpossible(this, blocked);
    }

    @Override
    public void abandon(Failure why) {
        matcher.withdraw(this);
        fail(why);
    }

    @Override
    void cancel() {
        if (matcher.withdraw(this)) {
            completeCancelled();
        }
    }

    boolean accepts(long contextId, int messageTag) {
        return context.id() == contextId && (tag == messageTag || (tag == Context.ANY_TAG && messageTag >= 0));
    }

    void onMatch(int messageSource, int messageTag, long size) {
        source = messageSource;
        tag = messageTag;
        messageSize = size;
    }

    void finish() {
        if (size() < messageSize) {
            fail(new Failure(
                    Failure.Kind.TRUNCATED,
                    describe() + " has " + messageSize + " bytes, but the receive has room for " + buffer.size()));
        } else {
            complete();
        }
    }
}
