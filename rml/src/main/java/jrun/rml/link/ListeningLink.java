package jrun.rml.link;

import jrun.oob.LinkTiming;
import jrun.oob.Receipt;
import jrun.rml.EventLoop;

/** The end of a link that was called, and that waits to be called again. */
final class ListeningLink extends DurableLink {
    ListeningLink(int peer, int number, LinkTiming timing, EventLoop loop) {
        super(peer, number, timing, loop);
    }

    @Override
    void onReachable(boolean reachable) {
        // It is for the dialer to act.
    }

    /** The answer follows all that this end has sent again, so it tells the dialer that both ways work. */
    @Override
    void onCaughtUp() {
        sendReceipt(Receipt.Kind.CAUGHT_UP);
    }
}
