package jrun.rml;

/**
 * The sender's side of a flow that the receiver paces. The sender spends the {@link #cost} of each message and the
 * receiver returns it when the message is out of its hands, so a flow never fills the links that it shares with others.
 */
public final class Credit {
    /** All the flows into one receiver together. */
    private static final int RECEIVER_BUDGET_BYTES = 32 << 20;

    private static final int MIN_WINDOW_BYTES = 16 << 10;
    private static final int MAX_WINDOW_BYTES = 2 << 20;
    private static final int MESSAGE_OVERHEAD_BYTES = 128;

    private final int window;
    private int available;

    public Credit(int window) {
        this.window = window;
        this.available = window;
    }

    /** The window of each of so many senders to one receiver. */
    public static int windowFor(int senders) {
        return Math.max(MIN_WINDOW_BYTES, Math.min(MAX_WINDOW_BYTES, RECEIVER_BUDGET_BYTES / senders));
    }

    public static int cost(int payloadBytes) {
        return payloadBytes + MESSAGE_OVERHEAD_BYTES;
    }

    public boolean trySpend(int cost) {
        if (cost > available) {
            return false;
        }
        available -= cost;
        return true;
    }

    public void refund(int cost) {
        if (cost < 0 || cost > window - available) {
            throw new IllegalArgumentException("a refund of " + cost + " with " + (window - available) + " spent");
        }
        available += cost;
    }
}
