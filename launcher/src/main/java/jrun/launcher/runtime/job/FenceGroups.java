package jrun.launcher.runtime.job;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import jrun.protocol.FenceId;
import jrun.protocol.FenceOrder;
import jrun.protocol.Launch;
import jrun.protocol.Messenger;
import jrun.protocol.ProcessSet;
import jrun.protocol.Tag;
import jrun.rml.Names;
import jrun.rml.Rml;

/**
 * The launcher's side of fences. Daemons gather their entries under the number of a group. A whole job's plain fences
 * share one, which has the job's number, so daemons need not ask for it. Any other fence has a group to itself.
 */
final class FenceGroups implements Rml.GatherHandler {
    private static final int MAX_GROUPS = 4096;

    private final Messenger messenger;
    private final Consumer<FenceId> released;
    private final Map<Integer, Job> jobs = new HashMap<>();
    private final Map<Integer, Group> groups = new LinkedHashMap<>();

    /** The jobs whose own fence must never be released, although its gather completes without a lost host. */
    private final Set<Integer> incomplete = new HashSet<>();

    private int lastNumber;

    private record Job(JobDaemons daemons, BitSet departed, Runnable released, Runnable overflowed) {}

    /** @param sizes how many members each of its daemons has */
    private record Group(int number, FenceId fence, Map<Integer, Integer> sizes) {
        ProcessSet members() {
            return fence.members();
        }

        Names daemons() {
            return Names.of(sizes.keySet());
        }
    }

    /** @param released hears of each fence that has a group to itself, before its members do */
    FenceGroups(Messenger messenger, Consumer<FenceId> released) {
        this.released = released;
        this.messenger = messenger;
        messenger.rml().receiveGathers(Tag.FENCE, this);
    }

    /** For a job or a group. */
    int nextNumber() {
        return ++lastNumber;
    }

    /** For each fence over all of the job, {@code released} runs, or {@code overflowed} if it gathers too much. */
    void onJobStarted(JobDaemons daemons, Runnable released, Runnable overflowed) {
        jobs.put(daemons.job(), new Job(daemons, new BitSet(), released, overflowed));
    }

    void onWanted(int daemon, FenceId fence) {
        Optional<Group> known = groups.values().stream()
                .filter(group -> group.fence.equals(fence))
                .findFirst();
        Optional<String> refusal = known.isPresent() ? Optional.empty() : refusalOf(fence.members());
        if (refusal.isPresent()) {
            messenger.send(daemon, new FenceOrder.Broken(fence, refusal.get()));
        } else {
            Group group = known.orElseGet(() -> open(fence));
            messenger.send(
                    daemon,
                    new FenceOrder.Opened(
                            fence, group.number, group.daemons().bounds(), group.sizes.getOrDefault(daemon, 0)));
        }
    }

    /** The daemons break the whole job's fence themselves, when they hear of the departure. */
    void onDeparted(int job, int rank) {
        Job left = Objects.requireNonNull(jobs.get(job));
        left.departed.set(rank);
        breakAll(group -> group.members().ranksOf(job).get(rank), left.daemons.departureOf(rank));
    }

    BitSet departed(int job) {
        return (BitSet) Objects.requireNonNull(jobs.get(job)).departed.clone();
    }

    /** For a job that has lost ranks and does not go on without them. */
    void releaseNoMore(int job) {
        incomplete.add(job);
    }

    /** Frees what unfinished fences hold in the daemons that relay them. */
    void onJobEnded(Launch launch) {
        jobs.remove(launch.job());
        incomplete.remove(launch.job());
        messenger.rml().abandon(launch.job(), launch.members());
        breakAll(group -> !group.members().ranksOf(launch.job()).isEmpty(), "job " + launch.job() + " has ended");
    }

    @Override
    public void onGathered(int number, int round, byte[] entries) {
        Job job = jobs.get(number);
        Group group = groups.get(number);
        if (job != null && !incomplete.contains(number)) {
            job.released.run();
            messenger.broadcast(job.daemons.launch().members(), new FenceOrder.Release(number, entries));
        } else if (group != null) {
            released.accept(group.fence);
            close(group, new FenceOrder.Release(number, entries));
        }
    }

    @Override
    public void onOverflow(int number, int round) {
        Optional.ofNullable(jobs.get(number)).ifPresent(job -> job.overflowed.run());
        breakAll(group -> group.number == number, FenceOrder.OVER_LIMIT);
    }

    private Optional<String> refusalOf(ProcessSet members) {
        for (ProcessSet.Part part : members.parts()) {
            Job job = jobs.get(part.job());
            BitSet ranks = members.ranksOf(part.job());
            if (job == null) {
                return Optional.of("job " + part.job() + " is not running");
            } else if (ranks.length() > job.daemons.outline().size()) {
                return Optional.of("job " + part.job() + " has no rank " + (ranks.length() - 1));
            }
            ranks.and(job.departed);
            if (!ranks.isEmpty()) {
                return Optional.of(job.daemons.departureOf(ranks.nextSetBit(0)));
            }
        }
        return groups.size() < MAX_GROUPS
                ? Optional.empty()
                : Optional.of(MAX_GROUPS + " other fences are open, which is the limit");
    }

    private Group open(FenceId fence) {
        ProcessSet members = fence.members();
        Group group = new Group(nextNumber(), fence, new TreeMap<>());
        for (ProcessSet.Part part : members.parts()) {
            JobDaemons daemons = Objects.requireNonNull(jobs.get(part.job())).daemons;
            members.ranksOf(part.job()).stream()
                    .forEach(rank -> group.sizes.merge(daemons.daemonOf(rank), 1, Integer::sum));
        }
        groups.put(group.number, group);
        return group;
    }

    private void breakAll(Predicate<Group> which, String reason) {
        for (Group group : List.copyOf(groups.values())) {
            if (which.test(group)) {
                close(group, new FenceOrder.Broken(group.fence, reason));
            }
        }
    }

    private void close(Group group, FenceOrder last) {
        groups.remove(group.number);
        messenger.rml().abandon(group.number, group.daemons());
        messenger.broadcast(group.daemons(), last);
    }
}
