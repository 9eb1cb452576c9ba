package jrun.os;

/**
 * Tells when one signal has been delivered twice. A signal to the process group also reaches a child that is just being
 * started, which until its exec runs this JVM's handler.
 */
final class Repeats {
    /** Such repeats come within a few milliseconds even under load, and a held key repeats no sooner than this. */
    private static final long WINDOW_NANOS = 20_000_000;

    private boolean seen;
    private long lastNanos;

    synchronized boolean isNew(long nowNanos) {
        if (seen && nowNanos - lastNanos < WINDOW_NANOS) {
            return false;
        }
        seen = true;
        lastNanos = nowNanos;
        return true;
    }
}
