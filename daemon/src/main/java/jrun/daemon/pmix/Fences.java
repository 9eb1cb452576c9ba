package jrun.daemon.pmix;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import jrun.daemon.message.JobChannel;
import jrun.daemon.pmix.helper.Note;
import jrun.daemon.wireup.WireUp;

/** libpmix enters a fence once for all of a node's ranks, with one blob, and wants back the blobs of all nodes. */
final class Fences {
    private static final String KEY_PREFIX = "pmix ";

    private final JobChannel channel;
    private final WireUp wireUp;
    private final Consumer<Note> helper;

    /** A fence that does not block can be followed by another. The first is the one in progress. */
    private final Deque<Note> entered = new ArrayDeque<>();

    Fences(JobChannel channel, WireUp wireUp, Consumer<Note> helper) {
        this.channel = channel;
        this.wireUp = wireUp;
        this.helper = helper;
    }

    void enter(Note fence) {
        entered.add(fence);
        if (entered.size() == 1) {
            begin(fence);
        }
    }

    private void begin(Note fence) {
        wireUp.put(WireUp.JOB, KEY_PREFIX + channel.host(), fence.data());
        int[] ranks = channel.ranks();
        for (int i = 0; i < ranks.length; i++) {
            wireUp.enterFence(ranks[i], wireUp.failures().waiter(i == 0 ? this::onReleased : () -> {}));
        }
    }

    private void onReleased() {
        ByteArrayOutputStream blobs = new ByteArrayOutputStream();
        for (int host = 0; host < channel.launch().spec().hosts().size(); host++) {
            wireUp.get(WireUp.JOB, WireUp.JOB, KEY_PREFIX + host).ifPresent(blobs::writeBytes);
        }
        helper.accept(new Note(Note.Kind.ANSWER, entered.remove().request(), 0, blobs.toByteArray()));
        if (!entered.isEmpty()) {
            begin(entered.element());
        }
    }
}
