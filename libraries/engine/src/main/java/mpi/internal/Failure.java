package mpi.internal;

/** Why an operation failed. A dialect hands it to an error handler, on the thread that made the call. */
public record Failure(Kind kind, String message) {
    /** The ways to fail, each with Open MPI's number for its error class. */
    public enum Kind {
        BUFFER(1),
        RANK(6),
        /** A user's reduction function threw. */
        USER_FUNCTION(10),
        DIMENSIONS(12),
        ARGUMENT(13),
        /** The message was longer than the buffer. */
        TRUNCATED(15),
        OTHER(16),
        /** Another rank has finalized, and its own ending is probably the better explanation. */
        PEER_GONE(16),
        NO_SUCH_NAME(38),
        /** Ranks disagree about a collective call. */
        MISMATCH(40),
        PORT(43),
        /** A window is used outside an epoch. */
        EPOCH(47),
        SERVICE(48),
        SPAWN(50),
        /** An access lies outside its window. */
        RANGE(68),
        /** Another rank has died, or cannot be reached. */
        PEER_FAILED(75),
        REVOKED(77);

        public final int errorClass;

        Kind(int errorClass) {
            this.errorClass = errorClass;
        }

        public FailedCall because(String message) {
            return new FailedCall(new Failure(this, message));
        }
    }
}
