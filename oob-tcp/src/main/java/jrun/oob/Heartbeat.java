package jrun.oob;

/** When one end of a connection sends a heartbeat, and when it takes the other for silent. */
final class Heartbeat {
    private final boolean dialer;
    private long silentTicks;
    private boolean selfPaused;
    private boolean peerPaused;

    Heartbeat(boolean dialer) {
        this.dialer = dialer;
    }

    void onHeard() {
        silentTicks = 0;
    }

    void setSelfPaused(boolean paused) {
        selfPaused = paused;
    }

    void setPeerPaused(boolean paused) {
        peerPaused = paused;
    }

    boolean isPeerSilent() {
        return silentTicks > LinkTiming.SILENT_TICKS;
    }

    /** Returns whether a heartbeat is due. While this side is not {@code reading}, the silence is its own doing. */
    boolean onTick(boolean reading) {
        silentTicks = reading && !selfPaused && !peerPaused ? silentTicks + 1 : 0;
        // TCP keepalive watches a paused peer, but only while nothing is in flight. Its RESUME may be waiting unread.
        boolean leftToKeepalive = peerPaused && reading;
        // A listener that hears nothing says nothing, so that the dialer learns of it, and dials again.
        return !leftToKeepalive && (dialer || !isPeerSilent());
    }
}
