package mpi.internal.connect;

/** The intervals of a TCP link, in nanoseconds. All follow from the heartbeat time-out. */
record LinkTimes(long timeout) {
    private static final long MILLISECOND = 1_000_000;
    private static final long SECOND = 1000 * MILLISECOND;

    /** How long a link may send nothing. */
    long heartbeat() {
        return within(timeout / 15, 50 * MILLISECOND, 2 * SECOND);
    }

    /** How long a connection may bring nothing before another is dialed. */
    long silence() {
        return 3 * heartbeat() + 100 * MILLISECOND;
    }

    /** How long one race may take. It is short, because TCP's own retries come ever further apart. */
    long round() {
        return within(timeout / 4, 500 * MILLISECOND, 2 * SECOND);
    }

    /** How long the answer to a greeting may take, with a JVM's first TLS handshake. */
    long answer() {
        return within(timeout / 3, 5 * SECOND, 20 * SECOND);
    }

    /** Writes {@code 30 s}. */
    String describe() {
        return timeout % SECOND == 0 ? timeout / SECOND + " s" : timeout / MILLISECOND + " ms";
    }

    private static long within(long value, long least, long most) {
        return Math.max(least, Math.min(most, value));
    }
}
