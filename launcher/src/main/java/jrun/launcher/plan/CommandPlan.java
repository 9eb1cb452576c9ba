package jrun.launcher.plan;

import java.util.List;
import java.util.Set;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.output.OutputFormat;
import jrun.launcher.text.Folding;
import jrun.os.ProcessLimits;
import jrun.os.hardware.NodeFacts;
import jrun.protocol.Request;
import jrun.protocol.spec.JobSpec;
import jrun.start.Host;
import jrun.start.StartMethod;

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
        List<Host> lost = plan.hosts().stream()
                .filter(host -> !offer.facts().containsKey(host.name()))
                .toList();
        if (!lost.isEmpty() && offer.whole() && plan.startMethod() == StartMethod.RENDEZVOUS) {
            // Others may have come in their place.
            return place(Plan.inPool(command, invocation, offer.pool().inOrderOfNames("the rendezvous")), offer);
        } else if (lost.isEmpty() || settings().maxRestarts() == 0) {
            return place(
                    offer.whole() && lost.isEmpty() ? plan : Plan.inPool(command, invocation, offer.pool()), offer);
        }
        List<String> names = lost.stream().map(Host::name).toList();
        try {
            Plan all = offer.whole()
                    ? plan
                    : Plan.inPool(command, invocation, offer.pool().withEmptyHosts(lost));
            return place(all.without(Set.copyOf(names)), offer);
        } catch (UsageException e) {
            throw new UsageException("without " + Folding.hosts(names) + ", " + e.getMessage(), e.status());
        }
    }

    @Override
    public SpawnPlan.Result place(Request.Spawn spawn, Occupancy occupancy) throws UsageException {
        return new SpawnPlan(this, spawn, occupancy).place();
    }

    private Placement place(Plan chosen, Resources offer) throws UsageException {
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
