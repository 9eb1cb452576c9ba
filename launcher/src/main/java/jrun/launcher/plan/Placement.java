package jrun.launcher.plan;

import java.util.List;
import java.util.Optional;
import jrun.launcher.plan.output.OutputFormat;
import jrun.os.ProcessLimits;
import jrun.protocol.spec.JobSpec;

/**
 * A job that is ready to be launched on certain slots.
 *
 * @param listing the tables that the user asked for
 */
public record Placement(
        JobSpec spec, ProcessLimits limits, OutputFormat format, String listing, Optional<String> warning) {
    public int size() {
        return spec.ranks().size();
    }

    public List<String> hostsWithRanks() {
        return spec.ranks().byHost().keySet().stream()
                .sorted()
                .map(spec.hosts()::get)
                .toList();
    }

    /** That of a job which this one or its descendant spawns, and which has this number in their family. */
    public Placement ofSpawned(int job, JobSpec spawned) {
        return new Placement(spawned, limits, format.forSpawned(job, spawned), "", Optional.empty());
    }

    /** As the next attempt at the same job, which adds to the output of the earlier ones. */
    public Placement after(Placement earlier) {
        return new Placement(spec, limits, format.after(earlier.format), listing, warning);
    }
}
