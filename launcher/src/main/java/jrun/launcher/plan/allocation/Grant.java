package jrun.launcher.plan.allocation;

import java.util.List;

/**
 * What a scheduler or a pool has allocated to this job.
 *
 * @param source for messages: {@code Slurm job 17}
 * @param hetGroups for each entry, its component of a heterogeneous Slurm job; empty for any other job
 */
record Grant(Offer.Kind kind, String source, List<Entry> entries, List<Integer> hetGroups) {}
