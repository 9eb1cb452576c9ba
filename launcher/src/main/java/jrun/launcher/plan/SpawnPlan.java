package jrun.launcher.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.SpawnCommand;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.allocation.Allocation;
import jrun.launcher.text.Text;
import jrun.protocol.Request;
import jrun.protocol.spec.JobSpec;
import jrun.start.Host;

/** Places a spawned job on the free slots or, if it may oversubscribe, on the hosts that are least crowded. */
public final class SpawnPlan {
    private static final int HOSTS_SHOWN = 8;

    private final CommandPlan root;
    private final Command.Run command;
    private final Invocation invocation;
    private final Occupancy occupancy;
    private final Map<String, Integer> maxSlots;
    private final long size;

    /** Where a spawn can run. */
    public sealed interface Result {}

    /** It crowds if it may take more than the free slots. */
    public record Placed(JobSpec spec, boolean crowds) implements Result {}

    /** It would fit if there were more free slots. */
    public record TooFewSlots(String why) implements Result {}

    SpawnPlan(CommandPlan root, Request.Spawn spawn, Occupancy occupancy) throws UsageException {
        this.root = root;
        this.command = SpawnCommand.of(root.command(), spawn.apps());
        this.invocation = root.invocation().withDirectory(spawn.apps().get(0).directory());
        this.occupancy = occupancy;
        this.maxSlots = root.plan().maxSlots();
        this.size = spawn.size();
    }

    /** It may block on the user's files. */
    Result place() throws UsageException {
        if (size > Mapper.MAX_RANKS) {
            throw new UsageException(size + " ranks are more than the " + Mapper.MAX_RANKS + " that a job can have");
        }
        Optional<JobSpec> onFreeSlots = tryOn(occupancy.free());
        if (onFreeSlots.isPresent()) {
            return new Placed(onFreeSlots.get(), asksToCrowd());
        }
        // Whatever is still wrong with room for all of it on every host is not a lack of slots.
        JobSpec anywhere = placeOn(Collections.nCopies(occupancy.ranks().size(), (int) size));
        boolean mayCrowd = root.plan().mayOversubscribe(isRmpisDefault()) || asksToCrowd();
        Optional<JobSpec> crowded = mayCrowd ? leastCrowded() : Optional.empty();
        if (crowded.isPresent()) {
            return new Placed(crowded.get(), true);
        }
        return new TooFewSlots(
                "too few slots for " + Text.count(anywhere.ranks().size(), "more rank") + ": " + freeSlots()
                        + (mayCrowd
                                ? ", and max_slots allows no more"
                                : "; start jrun with more slots than ranks, or with --oversubscribe"));
    }

    /** Rmpi asks for a worker for every slot unless it is told a number, and expects its master to share one. */
    private boolean isRmpisDefault() {
        return command.segments().get(0).words().get(0).endsWith("/Rmpi/Rslaves.sh")
                && size
                        == occupancy.whole().pool().slots().stream()
                                .mapToLong(Integer::longValue)
                                .sum();
    }

    private boolean asksToCrowd() throws UsageException {
        return MapBy.parse(command.options().last(Option.MAP_BY))
                .oversubscribe()
                .orElse(false);
    }

    /** Bisects for the fewest ranks beyond its slots that any host has to take. */
    private Optional<JobSpec> leastCrowded() {
        Optional<JobSpec> best = Optional.empty();
        long low = 1;
        long high = size + Collections.max(occupancy.ranks());
        while (low <= high) {
            long excess = (low + high) / 2;
            Optional<JobSpec> found = tryOn(slotsWith(excess));
            if (found.isPresent()) {
                best = found;
                high = excess - 1;
            } else {
                low = excess + 1;
            }
        }
        return best;
    }

    private List<Integer> slotsWith(long excess) {
        Allocation.Pool pool = occupancy.whole().pool();
        List<Integer> slots = new ArrayList<>();
        for (int host = 0; host < pool.hosts().size(); host++) {
            int own = pool.slots().get(host);
            int limit =
                    own == 0 ? 0 : maxSlots.getOrDefault(pool.hosts().get(host).name(), Integer.MAX_VALUE);
            slots.add((int) Math.max(
                    0, Math.min(limit, own + excess) - occupancy.ranks().get(host)));
        }
        return slots;
    }

    private Optional<JobSpec> tryOn(List<Integer> slots) {
        try {
            return Optional.of(placeOn(slots));
        } catch (UsageException refused) {
            return Optional.empty();
        }
    }

    private JobSpec placeOn(List<Integer> slots) throws UsageException {
        Allocation.Pool whole = occupancy.whole().pool();
        Plan plan = Plan.forSpawn(
                command,
                invocation,
                new Allocation.Pool(
                        whole.startMethod(), whole.hosts(), slots, false, "the job's allocation that jrun can use"));
        return plan.jobSpec(plan.hosts().stream()
                .map(host -> occupancy.whole().facts().get(host.name()))
                .toList());
    }

    private String freeSlots() {
        List<Host> hosts = occupancy.whole().pool().hosts();
        List<Integer> free = occupancy.free();
        List<String> listing = IntStream.range(0, hosts.size())
                .filter(host -> free.get(host) > 0)
                .mapToObj(host -> hosts.get(host).name() + ":" + free.get(host))
                .toList();
        if (listing.isEmpty()) {
            return "none is free";
        }
        return "the free ones are " + String.join(", ", listing.subList(0, Math.min(listing.size(), HOSTS_SHOWN)))
                + (listing.size() > HOSTS_SHOWN ? " and more" : "");
    }
}
