package jrun.daemon.wireup;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.protocol.FenceOrder;
import jrun.protocol.ProcessSet;
import jrun.protocol.Tag;
import jrun.rml.Names;
import jrun.rml.Rml;

/**
 * One node's part in the fences over one set of processes, one round after another. It gives its members' new entries
 * to the set's gather when the last of them has entered.
 */
final class Fence {
    private final ProcessSet members;
    private final Rml<Tag> rml;

    /** For each of this node's jobs that has entered, how many puts it had made at the last round. */
    private final Map<WireUp, Long> exported = new LinkedHashMap<>();

    /** What only the launcher knows of a set, unless it is a whole job. */
    private Optional<FenceOrder.Opened> group = Optional.empty();

    private Optional<String> broken = Optional.empty();
    private int round;
    private int entered;

    Fence(ProcessSet members, Rml<Tag> rml) {
        this.members = members;
        this.rml = rml;
    }

    ProcessSet members() {
        return members;
    }

    int round() {
        return round;
    }

    /** One more of the job's ranks is waiting. */
    void enter(WireUp job) {
        exported.putIfAbsent(job, 0L);
        entered++;
        broken.ifPresentOrElse(reason -> job.onBroken(this, reason), this::contributeIfComplete);
    }

    void onOpened(FenceOrder.Opened opened) {
        group = Optional.of(opened);
        contributeIfComplete();
    }

    void onRelease(byte[] entries) {
        round++;
        entered = 0;
        // A rank that is released may enter again at once, so all must have left by then.
        List<Runnable> releases = new ArrayList<>();
        exported.keySet().forEach(job -> releases.add(job.onRelease(this, entries)));
        releases.forEach(Runnable::run);
    }

    /** The set may outlast the job by far, and must not keep its store in memory. */
    void onJobGone(int job) {
        exported.keySet().removeIf(wireUp -> wireUp.job() == job);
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
        ByteArrayOutputStream entries = new ByteArrayOutputStream();
        for (Map.Entry<WireUp, Long> job : exported.entrySet()) {
            Store store = job.getKey().store();
            if (store.isOverLimit()) {
                return;
            }
            store.export(job.getValue(), job.getKey().ownersIn(this), entries);
            job.setValue(store.puts());
        }
        rml.contribute(
                Tag.FENCE, group.get().group(), round, Names.of(group.get().daemons()), entries.toByteArray());
    }
}
