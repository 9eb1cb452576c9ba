package jrun.oob;

import java.net.InetSocketAddress;

/**
 * An authenticated, ordered, two-way stream of messages to one named peer, which may break at any moment.
 *
 * <p>Call it from the owner's thread, the executor given to the {@link Network}; it calls back on the same one.
 */
public interface Connection {
    /** The largest message, all parts together. */
    int MAX_MESSAGE_BYTES = 272 << 20;

    /** The name that the peer proved in the handshake. */
    int peer();

    InetSocketAddress remoteAddress();

    /** Such as {@code the MTU of eth0 is 1500}, for the interface that it uses; empty if that is unknown. */
    String describeMtu();

    /** Starts delivery. Call it once, from the callback that handed over the connection. */
    void start(Receiver receiver);

    /**
     * Queues one message, which arrives as {@code head} followed by {@code body}. Never blocks and never copies, so
     * the arrays must not change. The caller bounds what is under way. Does nothing on a connection that has ended.
     */
    void send(byte[] head, byte[] body);

    /** Queues a receipt, in order with the messages. */
    void send(Receipt receipt);

    /**
     * Tells the peer that this process is about to be stopped, so that it expects silence.
     *
     * @param sent runs once the notice has left this process, or the connection has ended
     */
    void pause(Runnable sent);

    /** Ends a {@link #pause}. */
    void resume();

    /** Sends what is queued and a goodbye, within a deadline. The receiver hears nothing more. */
    void close();

    /** Resets it, so that the peer takes it for neither a goodbye nor an exit. The receiver hears nothing more. */
    void abort();

    /** Takes what arrives on a connection. */
    interface Receiver {
        void onMessage(byte[] message);

        void onReceipt(Receipt receipt);

        /** The peer has been silent for {@link LinkTiming#SILENT_TICKS}, or is heard again. */
        void onSilence(boolean silent);

        /** The peer is about to be stopped, or has resumed. */
        void onPause(boolean paused);

        /** The last call. */
        void onEnded(Ending ending, String reason);
    }

    /** What the end of a connection says about the peer. */
    enum Ending {
        /** It said goodbye, or broke the protocol. */
        FINAL,
        /** It was closed in good order with no goodbye, as the kernel does for a process that has died. */
        HUNG_UP,
        /** The kernel gave up on the peer's host. */
        TIMED_OUT,
        /** It was reset or failed, which says nothing. */
        BROKEN
    }
}
