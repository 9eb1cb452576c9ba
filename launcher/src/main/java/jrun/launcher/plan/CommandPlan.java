package jrun.launcher.plan;

import java.util.List;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.output.OutputFormat;
import jrun.os.ProcessLimits;
import jrun.os.hardware.NodeFacts;
import jrun.protocol.spec.JobSpec;
import jrun.start.Host;

/**
 * The job of a command line.
 *
 * @param plan how it would run with all of its hosts to itself
 */
public record CommandPlan(Command.Run command, Invocation invocation, Plan plan, ProcessLimits limits)
        implements JobPlan {
    @Override
    public Settings settings() {
        return command.settings();
    }

    @Override
    public Placement place(Resources offer) throws UsageException {
        boolean stands = offer.whole() && plan.hosts().stream().map(Host::name).allMatch(offer.facts()::containsKey);
        Plan chosen = stands ? plan : Plan.inPool(command, invocation, offer.pool());
        List<NodeFacts> facts =
                chosen.hosts().stream().map(Host::name).map(offer.facts()::get).toList();
        JobSpec spec = chosen.jobSpec(facts);
        return new Placement(
                spec,
                limits,
                OutputFormat.of(command.options(), spec, invocation.directory(), limits),
                chosen.listing(spec),
                chosen.warning(spec, facts));
    }
}
