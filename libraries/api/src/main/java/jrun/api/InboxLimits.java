package jrun.api;

import java.util.concurrent.TimeUnit;

/**
 * The limits on what a rank holds for those who send to it.
 *
 * @param budgetBytes how much of unreceived messages it holds before it slows the senders
 * @param stallNs how long one of its threads may wait while senders are held up and nothing is received
 */
record InboxLimits(long budgetBytes, long stallNs) {
    static InboxLimits forThisJvm() {
        return new InboxLimits(Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4), TimeUnit.SECONDS.toNanos(10));
    }
}
