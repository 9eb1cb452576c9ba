package jrun.launcher.pool;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import jrun.daemon.ExitStatus;
import jrun.daemon.spec.JobSpec;
import jrun.daemon.spec.NodeFacts;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.UsageException;
import jrun.launcher.output.OutputFormat;
import jrun.launcher.placement.Plan;

/** A job planned on some of a pool's slots. Planning reads the user's files, so it is never done on the event loop. */
record Placement(
        Command.Run command,
        Invocation invocation,
        Plan plan,
        JobSpec spec,
        OutputFormat format,
        Optional<String> warning) {
    static Placement of(Command.Run command, Invocation invocation, Slots.Offer offer) throws UsageException {
        if (offer.pool().hosts().isEmpty()) {
            throw new UsageException("the pool has lost all its hosts", ExitStatus.JRUN_FAILED);
        }
        Plan plan = Plan.inPool(command, invocation, offer.pool());
        List<NodeFacts> facts = plan.hosts().stream()
                .map(host -> Objects.requireNonNull(offer.facts().get(host.name())))
                .toList();
        JobSpec spec = plan.jobSpec(facts);
        return new Placement(
                command, invocation, plan, spec, OutputFormat.of(command, spec, invocation), plan.warning(spec, facts));
    }

    /** The same job on other slots. */
    Placement on(Slots.Offer offer) throws UsageException {
        return of(command, invocation, offer);
    }

    int size() {
        return spec.ranks().size();
    }

    List<String> hosts() {
        return spec.hosts();
    }
}
