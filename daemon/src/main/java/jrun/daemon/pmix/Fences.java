package jrun.daemon.pmix;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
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

    private void begin(HelperMessage fence) {
        wireUp.putForJob(KEY_PREFIX + channel.host(), fence.data());
        int[] ranks = channel.ranks();
        for (int i = 0; i < ranks.length; i++) {
            wireUp.enterFence(ranks[i], wireUp.failures().waiter(i == 0 ? this::onReleased : () -> {}));
        }
    }

    private void onReleased() {
        ByteArrayOutputStream blobs = new ByteArrayOutputStream();
        for (int host = 0; host < channel.launch().spec().hosts().size(); host++) {
            wireUp.getForJob(KEY_PREFIX + host).ifPresent(blobs::writeBytes);
        }
        helper.accept(
                new HelperMessage(HelperMessage.Kind.ANSWER, entered.remove().request(), 0, blobs.toByteArray()));
        if (!entered.isEmpty()) {
            begin(entered.element());
        }
    }
}
