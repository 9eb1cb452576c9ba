package jrun.api;

import java.util.concurrent.TimeUnit;

/**
 * What a rank puts up with from those who send to it.
 *
 * @param budgetBytes how much of unreceived messages it holds before it slows the senders
 * @param stallNs how long one of its threads may wait while senders are held up and nothing is received
 */
record MailboxLimits(long budgetBytes, long stallNs) {
    static MailboxLimits forThisJvm() {
        return new MailboxLimits(
                Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4), TimeUnit.SECONDS.toNanos(10));
    }
}
