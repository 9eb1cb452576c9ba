package jrun.launcher.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.JobPlan;
import jrun.launcher.plan.Placement;
import jrun.launcher.plan.Resources;

/**
 * The free slots that one job could use, as a value that another thread can keep.
 *
 * @param unshared for each host, how many of them would give a rank cores of its own
 */
record Offers(Resources free, List<Integer> unshared) {
    boolean mayHold(int ranks) {
        return sum(free.pool().slots()) >= ranks;
    }

    /** Bisects for the fewest shared slots with which the job fits, since only its plan knows which it can use. */
    Optional<Placement> best(JobPlan plan, int ranks) {
        Optional<Placement> best = Optional.empty();
        long low = Math.max(0, ranks - sum(unshared));
        long high = sum(free.pool().slots()) - sum(unshared);
        while (low <= high) {
            long shared = (low + high) / 2;
            Optional<Placement> found = place(plan, shared).filter(placement -> placement.size() == ranks);
            if (found.isPresent()) {
                best = found;
                high = shared - 1;
            } else {
                low = shared + 1;
            }
        }
        return best;
    }

    private Optional<Placement> place(JobPlan plan, long shared) {
        List<Integer> slots = new ArrayList<>();
        long left = shared;
        for (int host = 0; host < unshared.size(); host++) {
            int more = (int) Math.min(left, free.pool().slots().get(host) - unshared.get(host));
            slots.add(unshared.get(host) + more);
            left -= more;
        }
        try {
            return Optional.of(plan.place(new Resources(free.pool().withSlots(slots), free.facts(), false)));
        } catch (UsageException noRoom) {
            return Optional.empty();
        }
    }

    private static long sum(List<Integer> slots) {
        return slots.stream().mapToLong(Integer::longValue).sum();
    }
}
