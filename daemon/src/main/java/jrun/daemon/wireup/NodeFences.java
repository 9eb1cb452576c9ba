package jrun.daemon.wireup;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jrun.protocol.FenceId;
import jrun.protocol.FenceOrder;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.protocol.Tag;
import jrun.rml.Rml;

/** The fences that this node's ranks are in, and those of its whole jobs. It is the node's, since one may span jobs. */
public final class NodeFences {
    private final Rml<Tag> rml;
    private final Map<String, Fence> byId = new HashMap<>();
    private final Map<Integer, Fence> byGroup = new HashMap<>();
    private final Set<Integer> jobs = new HashSet<>();

    public NodeFences(Rml<Tag> rml) {
        this.rml = rml;
    }

    public void onOrder(FenceOrder order) {
        if (order instanceof FenceOrder.Opened opened) {
            find(opened.fence()).ifPresent(fence -> open(fence, opened));
        } else if (order instanceof FenceOrder.Release release) {
            Fence fence = byGroup.get(release.group());
            if (fence != null && !jobs.contains(release.group())) {
                forget(fence);
            }
            if (fence != null) {
                fence.onRelease(release);
            }
        } else if (order instanceof FenceOrder.Broken broken) {
            find(broken.fence()).ifPresent(fence -> {
                forget(fence);
                fence.onBroken(broken.reason());
            });
        } else {
            throw new IllegalArgumentException("no handler for " + order.getClass());
        }
    }

    /** Forgets the fences that have no member left here. */
    public void onJobGone(int job) {
        jobs.remove(job);
        byId.values().removeIf(this::hasNoLocalJob);
        byGroup.values().removeIf(this::hasNoLocalJob);
    }

    /** Returns the fence over all of the job. */
    Fence onJobStarted(JobChannel channel) {
        jobs.add(channel.job());
        Fence fence = add(FenceId.over(channel.launch().processes()));
        open(
                fence,
                new FenceOrder.Opened(
                        fence.id(), channel.job(), channel.launch().daemons(), channel.ranks().length));
        return fence;
    }

    Fence open(FenceId id, JobChannel asker) {
        return find(id).orElseGet(() -> {
            asker.report(new JobReport.GroupWanted(asker.job(), id));
            return add(id);
        });
    }

    private Optional<Fence> find(FenceId id) {
        return Optional.ofNullable(byId.get(id.toString()));
    }

    private Fence add(FenceId id) {
        Fence fence = new Fence(id, rml);
        byId.put(id.toString(), fence);
        return fence;
    }

    private void open(Fence fence, FenceOrder.Opened opened) {
        byGroup.put(opened.group(), fence);
        fence.onOpened(opened);
    }

    private void forget(Fence fence) {
        byId.remove(fence.id().toString());
        byGroup.values().remove(fence);
    }

    private boolean hasNoLocalJob(Fence fence) {
        return fence.members().parts().stream().noneMatch(part -> jobs.contains(part.job()));
    }
}
