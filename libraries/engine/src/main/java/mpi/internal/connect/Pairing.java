package mpi.internal.connect;

import mpi.internal.link.PeerSocket;

/**
 * What the connector does about the link to one other rank. The dialer of a connection sends a {@link Greeting}, and
 * the acceptor's answer settles it. When two ranks dial each other, the first greeting wins; if the greetings cross,
 * that of the lower rank does. So each pair ends with exactly one link.
 */
sealed interface Pairing permits LocalPairing, TcpPairing {
    /** How long the notice that a rank is gone may lag behind the closing of its sockets. */
    long NOTICE_DELAY_NANOS = 1_000_000_000L;

    /** Starts on a link, unless there is or has been one. */
    void dial();

    void onCaller(PeerSocket socket, Greeting greeting);

    /**
     * Returns whether it is dialing, and so would like the next call soon.
     *
     * @param elapsedNanos since the last call, less any time for which this process did not run
     */
    boolean onTime(long elapsedNanos);
}
