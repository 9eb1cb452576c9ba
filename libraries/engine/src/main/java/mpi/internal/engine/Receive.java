package mpi.internal.engine;

import mpi.internal.Failure;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/** A receive or a probe, and once it is done, what it found. */
public final class Receive extends Operation implements MatchQueue.Entry {
    /** What to do with the message that matches. */
    public enum Mode {
        RECEIVE,
        /** Receive it into new memory, however long it is. */
        WHOLE,
        /** Only look at it. */
        PROBE,
        /** Set it aside, for {@link Engine#receiveClaimed}. */
        CLAIM
    }

    private final Matcher matcher;
    Mode mode;
    Context context;

    /** Where the engine puts the data. */
    Region buffer = Region.EMPTY;

    /** The user's memory. It is not the buffer if only its owner may touch it. */
    private Region destination = Region.EMPTY;

    /** What is wanted, and after a match, what was found. */
    int source;

    int tag;

    /** Its place among the posted receives, counted from 1; or 0 if it is not among them. */
    long postedAs;

    /** What a probe has found. */
    @Nullable
    Arrival found;

    long received;
    private long room;
    private long messageSize;

    Receive(Matcher matcher, Mode mode, Context context, int source, int tag, Region destination) {
        this.matcher = matcher;
        this.mode = mode;
        this.context = context;
        reuse(mode, context, source, tag, destination);
    }

    public int source() {
        return source;
    }

    @Override
    public int tag() {
        return tag;
    }

    @Override
    public long contextId() {
        return context.id();
    }

    @Override
    public long order() {
        return postedAs;
    }

    /** How many bytes were received, or for a probe, would be. */
    public long size() {
        return mode == Mode.RECEIVE ? Math.min(messageSize, room) : messageSize;
    }

    /** The message of mode WHOLE, or at least the first 8 bytes of one that a probe has found. */
    public Region data() {
        return found == null ? buffer : found.data();
    }

    /** Lets go of the user's memory, in a receive that is kept for another use. */
    public void release() {
        buffer = Region.EMPTY;
        destination = Region.EMPTY;
    }

    @Override
    public String describe() {
        return "a message from " + context.describe(source, tag, matcher.registry());
    }

    @Override
    public String explain() {
        return context.explain("from", source, tag, matcher.registry())
                + (context.isServed() ? "" : matcher.describeUnmatched(this));
    }

    @Override
    public int[] awaited() {
        if (postedAs == 0 || context.isServed()) {
            return NOBODY_KNOWN;
        }
        return source == Context.ANY_SOURCE ? context.members() : new int[] {context.members()[source]};
    }

    @Override
    public void collect() {
        if (mode == Mode.RECEIVE && buffer != destination) {
            buffer.copyTo(destination);
            buffer = destination;
        }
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

    void reuse(Mode newMode, Context newContext, int newSource, int newTag, Region newDestination) {
        reset();
        mode = newMode;
        context = newContext;
        source = newSource;
        tag = newTag;
        buffer = newDestination;
        destination = newDestination;
        room = newDestination.size();
        received = 0;
        messageSize = 0;
    }

    boolean belongsTo(Matcher other) {
        return matcher == other;
    }

    boolean takesData() {
        return mode == Mode.RECEIVE || mode == Mode.WHOLE;
    }

    void onMatch(int messageSource, int messageTag, long size) {
        source = messageSource;
        tag = messageTag;
        messageSize = size;
        if (mode == Mode.WHOLE || destination.isConfined()) {
            buffer = Region.allocate(size());
        }
    }

    void finish() {
        if (size() < messageSize) {
            fail(new Failure(
                    Failure.Kind.TRUNCATED,
                    describe() + " has " + messageSize + " bytes, but the receive has room for " + room));
        } else {
            complete();
        }
    }
}
