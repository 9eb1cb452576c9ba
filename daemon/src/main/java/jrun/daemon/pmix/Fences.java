package jrun.daemon.pmix;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Consumer;
import jrun.daemon.pmix.helper.HelperMessage;
import jrun.daemon.wireup.WireUp;
import jrun.protocol.JobChannel;

/** libpmix enters a fence once for all of a node's ranks, with one blob, and wants back the blobs of all nodes. */
final class Fences {
    private static final String KEY_PREFIX = "pmix ";

    private final JobChannel channel;
    private final WireUp wireUp;
    private final Consumer<HelperMessage> helper;

    /** A fence that does not block can be followed by another. The first is the one in progress. */
    private final Deque<HelperMessage> entered = new ArrayDeque<>();

    private int released;

    Fences(JobChannel channel, WireUp wireUp, Consumer<HelperMessage> helper) {
        this.channel = channel;
        this.wireUp = wireUp;
        this.helper = helper;
    }

    void enter(HelperMessage fence) {
        entered.add(fence);
        if (entered.size() == 1) {
            begin(fence);
        }
    }

    boolean isEntered() {
        return !entered.isEmpty();
    }

    /** How many have been. */
    int released() {
        return released;
    }

    private void begin(HelperMessage fence) {
        wireUp.putForJob(KEY_PREFIX + channel.host(), fence.data());
        boolean first = true;
        for (int rank : channel.ranks()) {
            if (!wireUp.isDead(rank)) {
                wireUp.enterFence(rank, wireUp.failures().waiter(first ? this::onReleased : () -> {}));
                first = false;
            }
        }
    }

    private void onReleased() {
        released++;
        ByteArrayOutputStream blobs = new ByteArrayOutputStream();
        for (int host = 0; host < channel.launch().spec().hosts().size(); host++) {
            // What a host gave before its last rank died is still in the store, and belongs to another fence.
            if (!channel.launch().ulfm() || hasLivingRank(host)) {
                wireUp.getForJob(KEY_PREFIX + host).ifPresent(blobs::writeBytes);
            }
        }
        helper.accept(
                new HelperMessage(HelperMessage.Kind.ANSWER, entered.remove().request(), 0, blobs.toByteArray()));
        if (!entered.isEmpty()) {
            begin(entered.element());
        }
    }

    private boolean hasLivingRank(int host) {
        return !Arrays.stream(channel.launch().spec().ranks().ranksOn(host)).allMatch(wireUp::isDead);
    }
}
