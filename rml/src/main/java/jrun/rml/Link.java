package jrun.rml;

import java.time.Duration;

/** An ordered, two-way stream of messages to one named peer, each of which arrives once. For the owner's thread. */
public interface Link {
    int peer();

    /** Starts delivery. Call it once, before the owner's next task. */
    void start(Receiver receiver);

    /**
     * Queues one message, which arrives as {@code head} followed by {@code body}. Never blocks and never copies, so
     * the arrays may be shared between links and must not change. Does nothing on a link that has ended.
     */
    void send(byte[] head, byte[] body);

    /**
     * Tells the peer that this process is about to be stopped, so that it does not take the silence for a loss.
     *
     * @param sent runs once the notice has left this process, or cannot
     */
    void pause(Runnable sent);

    /** Ends a {@link #pause}. */
    void resume();

    /** Sends what is queued, if it can within a deadline, and closes. The receiver hears nothing more. */
    void close();

    /** Takes what arrives on a link. */
    interface Receiver {
        void onMessage(byte[] message);

        /** The last call. */
        void onLost(Loss loss);
    }

    /**
     * Why a link is over.
     *
     * @param timeLeft what was still unused of the heartbeat time-out, for which the peer may go on trying
     */
    record Loss(String reason, Duration timeLeft) {}
}
