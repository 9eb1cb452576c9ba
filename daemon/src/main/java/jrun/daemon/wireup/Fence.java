package jrun.daemon.wireup;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.protocol.FenceId;
import jrun.protocol.FenceOrder;
import jrun.protocol.ProcessSet;
import jrun.protocol.Tag;
import jrun.rml.Names;
import jrun.rml.Rml;

/**
 * One node's part in one fence or, for a whole job, in one round after another. It gives its members' new entries to
 * the gather when the last of them has entered.
 */
final class Fence {
    private final FenceId id;
    private final Rml<Tag> rml;

    /** For each of this node's jobs that has entered, how many puts it had made at the last round. */
    private final Map<WireUp, Long> exported = new LinkedHashMap<>();

    /** What only the launcher knows of a set, unless it is a whole job. */
    private Optional<FenceOrder.Opened> group = Optional.empty();

    private Optional<String> broken = Optional.empty();
    private ByteArrayOutputStream part = new ByteArrayOutputStream();
    private int round;
    private int entered;

    Fence(FenceId id, Rml<Tag> rml) {
        this.id = id;
        this.rml = rml;
    }

    FenceId id() {
        return id;
    }

    ProcessSet members() {
        return id.members();
    }

    /** Grows from one fence over these members to the next. */
    int round() {
        return round + group.map(FenceOrder.Opened::group).orElse(0);
    }

    /** One more of the job's ranks is waiting. */
    void enter(WireUp job, byte[] attachment) {
        if (attachment.length > 0) {
            Store.attach(attachment, part);
        }
        exported.putIfAbsent(job, 0L);
        entered++;
        broken.ifPresentOrElse(reason -> job.onBroken(this, reason), this::contributeIfComplete);
    }

    void onOpened(FenceOrder.Opened opened) {
        group = Optional.of(opened);
        contributeIfComplete();
    }

    void onRelease(FenceOrder.Release release) {
        round++;
        entered = 0;
        // A rank that is released may enter again at once, so all must have left by then.
        List<Runnable> releases = new ArrayList<>();
        exported.keySet().forEach(job -> releases.add(job.onRelease(this, release.group(), release.entries())));
        releases.forEach(Runnable::run);
    }

    /** The first reason stands. */
    void onBroken(String reason) {
        if (broken.isEmpty()) {
            broken = Optional.of(reason);
            List.copyOf(exported.keySet()).forEach(job -> job.onBroken(this, reason));
        }
    }

    private void contributeIfComplete() {
        if (broken.isPresent() || group.isEmpty() || entered != group.get().localSize()) {
            return;
        }
        ByteArrayOutputStream entries = part;
        part = new ByteArrayOutputStream();
        for (Map.Entry<WireUp, Long> job : exported.entrySet()) {
            Store store = job.getKey().store();
            if (store.isOverLimit()) {
                return;
            }
            job.getKey().export(this, job.getValue(), entries);
            job.setValue(store.puts());
        }
        rml.contribute(
                Tag.FENCE,
                group.get().group(),
                round,
                Names.ofBounds(group.get().daemons()),
                entries.toByteArray());
    }
}
