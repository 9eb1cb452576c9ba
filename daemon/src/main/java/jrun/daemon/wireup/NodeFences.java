package jrun.daemon.wireup;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jrun.protocol.FenceOrder;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.protocol.ProcessSet;
import jrun.protocol.Tag;
import jrun.rml.Rml;

/** The sets of processes over which this node's ranks have fences. It is the node's, since a set may span jobs. */
public final class NodeFences {
    private final Rml<Tag> rml;
    private final Map<String, Fence> byMembers = new HashMap<>();
    private final Map<Integer, Fence> byGroup = new HashMap<>();
    private final Set<Integer> jobs = new HashSet<>();

    public NodeFences(Rml<Tag> rml) {
        this.rml = rml;
    }

    public void onOrder(FenceOrder order) {
        if (order instanceof FenceOrder.Opened opened) {
            find(opened.members()).ifPresent(fence -> open(fence, opened));
        } else if (order instanceof FenceOrder.Release release) {
            Optional.ofNullable(byGroup.get(release.group())).ifPresent(fence -> fence.onRelease(release.entries()));
        } else if (order instanceof FenceOrder.Broken broken) {
            find(broken.members()).ifPresent(fence -> onBroken(fence, broken.reason()));
        } else {
            throw new IllegalArgumentException("no handler for " + order.getClass());
        }
    }

    /** Forgets the sets that have no member left here. */
    public void onJobGone(int job) {
        jobs.remove(job);
        byMembers.values().removeIf(this::hasNoLocalJob);
        byGroup.values().removeIf(this::hasNoLocalJob);
        byMembers.values().forEach(fence -> fence.onJobGone(job));
    }

    /** Returns the fence over all of the job. */
    Fence onJobStarted(JobChannel channel) {
        jobs.add(channel.job());
        Fence fence = add(channel.launch().processes());
        open(
                fence,
                new FenceOrder.Opened(
                        fence.members(),
                        channel.job(),
                        channel.launch().members().toList(),
                        channel.ranks().length));
        return fence;
    }

    Fence over(ProcessSet members, JobChannel asker) {
        return find(members).orElseGet(() -> {
            asker.report(new JobReport.GroupWanted(asker.job(), members));
            return add(members);
        });
    }

    private Optional<Fence> find(ProcessSet members) {
        return Optional.ofNullable(byMembers.get(members.toString()));
    }

    private Fence add(ProcessSet members) {
        Fence fence = new Fence(members, rml);
        byMembers.put(members.toString(), fence);
        return fence;
    }

    private void open(Fence fence, FenceOrder.Opened opened) {
        byGroup.put(opened.group(), fence);
        fence.onOpened(opened);
    }

    /** A set that the launcher has refused is forgotten, since it may accept it later. */
    private void onBroken(Fence fence, String reason) {
        if (!byGroup.containsValue(fence)) {
            byMembers.remove(fence.members().toString());
        }
        fence.onBroken(reason);
    }

    private boolean hasNoLocalJob(Fence fence) {
        return fence.members().parts().stream().noneMatch(part -> jobs.contains(part.job()));
    }
}
