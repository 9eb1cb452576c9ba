package jrun.launcher.plan;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import jrun.launcher.cli.UsageException;
import jrun.launcher.text.Text;
import jrun.os.hardware.NodeFacts;
import jrun.protocol.spec.BindingException;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.OtherJobs;

/**
 * Hydra's placement of a command line that was written for Hydra, but has none of the options that bring its rules.
 * Such a line is placed by Open MPI's rules if they allow it, so that it runs where it always has, and otherwise by
 * these.
 *
 * @param option what gives the line away
 */
record HydraAlternative(String option, JobPlanner planner) {
    HydraAlternative without(Set<String> lostHosts) throws UsageException {
        return new HydraAlternative(option, planner.without(lostHosts));
    }

    /** The job as {@code usual} plans it or, if that cannot be, as Hydra would. */
    JobSpec jobSpec(JobPlanner usual, List<Integer> started, List<String> names, List<NodeFacts> facts)
            throws UsageException {
        JobSpec spec;
        try {
            spec = usual.jobSpec(started, facts);
        } catch (UsageException refusal) {
            if (!fitsOn(names, started, facts)) {
                throw refusal;
            }
            return planner.jobSpec(started, facts);
        }
        return canBind(spec, facts) || !fitsOn(names, started, facts) ? spec : planner.jobSpec(started, facts);
    }

    Optional<String> warning(JobSpec spec, List<Integer> started, List<NodeFacts> facts) {
        List<String> hydras = hostsOfRanks(started, facts);
        String difference = hydras.isEmpty() || hydras.size() == spec.ranks().size()
                ? ""
                : "the job has " + Text.count(spec.ranks().size(), "rank") + ", where Hydra would start "
                        + hydras.size();
        for (int rank = 0; difference.isEmpty() && rank < hydras.size(); rank++) {
            String host = spec.hosts().get(spec.ranks().hostOf(rank));
            if (!host.equals(hydras.get(rank))) {
                difference = "rank " + rank + " is on " + host + ", where Hydra would put it on " + hydras.get(rank);
            }
        }
        return difference.isEmpty()
                ? Optional.empty()
                : Optional.of(option + " is Hydra's, but by Open MPI's rules " + difference
                        + "; add --hydra-placement for Hydra's placement, or --hydra-placement=false to keep this one");
    }

    private boolean fitsOn(List<String> names, List<Integer> started, List<NodeFacts> facts) {
        List<String> hydras = hostsOfRanks(started, facts);
        return !hydras.isEmpty() && names.containsAll(hydras);
    }

    /** Empty if Hydra's rules refuse the job, which is no reason to refuse it by the usual ones. */
    private List<String> hostsOfRanks(List<Integer> started, List<NodeFacts> facts) {
        try {
            return planner.hostsOfRanks(started, facts);
        } catch (UsageException refusal) {
            return List.of();
        }
    }

    private static boolean canBind(JobSpec spec, List<NodeFacts> facts) {
        try {
            for (int host = 0; spec.binding().binds() && host < facts.size(); host++) {
                spec.binding().assign(facts.get(host), spec.ranks().ranksOn(host), OtherJobs.NONE);
            }
            return true;
        } catch (BindingException tooFewCpus) {
            return false;
        }
    }
}
