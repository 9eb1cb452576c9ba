package jrun.oob;

/**
 * An authenticated, ordered, two-way stream of messages to one named peer.
 *
 * <p>Call it from the owner's thread, the executor given to the {@link Network}; it calls back on the same one.
 */
public interface Link {
    /** The largest message, all parts together. */
    int MAX_MESSAGE_BYTES = 48 << 20;

    /** The name that the peer proved in the handshake. */
    int peer();

    /** Starts delivery. Call it once, from the callback that handed over the link. */
    void start(Receiver receiver);

    /**
     * Queues one message, which arrives as {@code head} followed by {@code body}. Never blocks and never copies, so
     * the arrays may be shared between links and must not change. Does nothing on a link that has ended.
     */
    void send(byte[] head, byte[] body);

    /**
     * Tells the peer that this process is about to be stopped, so that it does not take the silence for a loss.
     *
     * @param sent runs once the notice has left this process, or the link has ended
     */
    void pause(Runnable sent);

    /** Ends a {@link #pause}. */
    void resume();

    /** Sends what is queued, within a deadline, and closes. The receiver hears nothing more. */
    void close();

    /** Takes what arrives on a link. */
    interface Receiver {
        void onMessage(byte[] message);

        /** The last call: the peer closed the link, fell silent or broke the protocol, as {@code reason} says. */
        void onLost(String reason);
    }
}
