package jrun.net;

import java.time.Duration;

/**
 * What came of dialing one address, in plain strings, so that it can travel in a report.
 *
 * @param target the address and port that were dialed
 * @param source the local address that was or would have been used; empty if there is none
 * @param elapsed how long the attempt took; for a probe that succeeded, the round trip of the TCP connect
 * @param detail what the outcome leaves unsaid; may be empty
 */
public record Attempt(String target, String source, Outcome outcome, Duration elapsed, String detail) {
    /** Writes {@code 10.0.0.4:5000 from 10.0.0.7: refused after 2 ms}. */
    public String describe() {
        return target + (source.isEmpty() ? "" : " from " + source) + ": " + outcome.describe() + " after "
                + elapsed.toMillis() + " ms" + (detail.isEmpty() ? "" : " (" + detail + ")");
    }

    /** How an attempt ended. */
    public enum Outcome {
        CONNECTED("connected"),
        REFUSED("refused"),
        NO_ROUTE("no route"),
        TIMED_OUT("timed out"),
        /** Accepted, but no handshake came in time. */
        SILENT("accepted but silent"),
        /** Not jrun, another job, or another name; the detail says which. */
        WRONG_PEER("wrong peer"),
        /** The detail has both versions. */
        VERSION_MISMATCH("version mismatch"),
        /** The peer hung up in the middle of the handshake. */
        CLOSED("closed by the peer"),
        /** A probe passed the handshake, and its large packets did not arrive. The detail has the MTU. */
        LARGE_PACKETS_LOST("loses large packets"),
        /** Another address won. */
        ABANDONED("abandoned"),
        ERROR("failed");

        private final String description;

        Outcome(String description) {
            this.description = description;
        }

        public String describe() {
            return description;
        }
    }
}
