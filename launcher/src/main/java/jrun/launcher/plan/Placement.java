package jrun.launcher.plan;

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
}
