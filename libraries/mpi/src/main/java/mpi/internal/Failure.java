package mpi.internal;

/** Why an operation failed. Package {@code mpi} hands it to an error handler, on the thread that made the call. */
public record Failure(Kind kind, String message) {
    /** The ways in which an operation with valid arguments can fail. */
    public enum Kind {
        /** The message was longer than the buffer. */
        TRUNCATED,
        /** Another rank is gone, and its own ending is probably the better explanation. */
        PEER_GONE,
        /** A user's reduction function threw. */
        USER_FUNCTION,
        OTHER
    }
}
