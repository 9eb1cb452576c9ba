package jrun.rml;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One end of a link between two endpoints that share a thread, as the launcher and its own host's daemon do. */
public final class MemoryLink implements Link {
    private final int peer;
    private final Executor owner;
    private final MemoryLink farEnd;
    private @Nullable Receiver receiver;
    private boolean ended;

    /** The end that {@code self} holds. Start both ends before the owner's next task. */
    public MemoryLink(int self, int peer, Executor owner) {
        this.peer = peer;
        this.owner = owner;
        this.farEnd = new MemoryLink(self, owner, this);
    }

    private MemoryLink(int peer, Executor owner, MemoryLink farEnd) {
        this.peer = peer;
        this.owner = owner;
        this.farEnd = farEnd;
    }

    public Link farEnd() {
        return farEnd;
    }

    @Override
    public int peer() {
        return peer;
    }

    @Override
    public void start(Receiver receiver) {
        this.receiver = receiver;
    }

    @Override
    public void send(byte[] head, byte[] body) {
        if (!ended) {
            byte[] message = Arrays.copyOf(head, head.length + body.length);
            System.arraycopy(body, 0, message, head.length, body.length);
            owner.execute(() -> farEnd.onMessage(message));
        }
    }

    @Override
    public void pause(Runnable sent) {
        owner.execute(sent);
    }

    @Override
    public void resume() {
        // The far end was stopped too, and has no heartbeat to miss.
    }

    @Override
    public void close() {
        if (!ended) {
            ended = true;
            owner.execute(farEnd::onClosed);
        }
    }

    private void onMessage(byte[] message) {
        if (!ended && receiver != null) {
            receiver.onMessage(message);
        }
    }

    private void onClosed() {
        if (!ended && receiver != null) {
            ended = true;
            receiver.onLost(new Loss("it closed the link", Duration.ZERO));
        }
    }
}
