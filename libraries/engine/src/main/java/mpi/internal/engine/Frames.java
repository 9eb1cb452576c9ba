package mpi.internal.engine;

/**
 * The kinds of frame between two ranks.
 *
 * <p>A short message goes at once as EAGER, while the sender has credit; so what a rank holds unreceived is bounded.
 * Any other is first an OFFER. The matching receive answers ACCEPT, and DATA frames then go straight into its buffer.
 */
final class Frames {
    /** Context, tag and source; the payload is the message. */
    static final int EAGER = 1;

    /** Context, tag and source; the number is the size. Both sides count offers, and that count names one. */
    static final int OFFER = 2;

    /** The context field names the offer, and the number is how many bytes to send. */
    static final int ACCEPT = 3;

    /** The next part of the oldest accepted message that is not yet whole. */
    static final int DATA = 4;

    /** The number is credit given back. */
    static final int CREDIT = 5;

    /** The context field names an offer that its sender takes back. Answered by WITHDRAWN, unless it was accepted. */
    static final int WITHDRAW = 6;

    static final int WITHDRAWN = 7;

    /** The sender is in Finalize. It starts and accepts nothing more, but still serves its open offers. */
    static final int GOODBYE = 8;

    /** The context is revoked. */
    static final int REVOKE = 9;

    /** How much of a message comes with its offer. */
    static final int PREVIEW_BYTES = 8;

    /** About what the objects round an unreceived message take. */
    private static final int OVERHEAD_BYTES = 176;

    private Frames() {}

    static long eagerCost(long size) {
        return size + OVERHEAD_BYTES;
    }
}
