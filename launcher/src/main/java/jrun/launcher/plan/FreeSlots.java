package jrun.launcher.plan;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.allocation.Allocation;
import jrun.launcher.plan.allocation.Offer;
import jrun.launcher.plan.allocation.Offer.Share;
import jrun.launcher.text.Text;
import jrun.protocol.spec.Binding;

/** What is left for one program on the hosts of its offer. Its arrays of counts go by the offer's shares. */
final class FreeSlots {
    private static final int HOSTS_SHOWN = 8;

    private final Offer offer;
    private final Allocation allocation;
    private final Policy policy;
    private final int[] hosts;
    private final int[] offered;
    private final int[] free;
    private final int[] most;
    private final int[] objects;
    private final int placed;
    private final boolean limitedByGpus;

    /** @param used how many ranks of earlier programs each node of the allocation has */
    FreeSlots(Offer offer, Allocation allocation, Policy policy, Capacity[] capacities, int[] used) {
        this.offer = offer;
        this.allocation = allocation;
        this.policy = policy;
        hosts = new int[offer.shares().size()];
        offered = new int[hosts.length];
        free = new int[hosts.length];
        most = new int[hosts.length];
        objects = new int[hosts.length];
        int before = 0;
        for (int i = 0; i < hosts.length; i++) {
            Share share = offer.shares().get(i);
            Capacity capacity = capacities[share.host()];
            hosts[i] = share.host();
            offered[i] = Math.min(share.slots().orElse(capacity.slots()), capacity.slots());
            most[i] = offered[i] == 0 ? 0 : Math.max(0, capacity.limit() - used[hosts[i]]);
            free[i] = Math.max(0, Math.min(Math.min(offered[i], most[i]), capacity.slots() - used[hosts[i]]));
            objects[i] = capacity.objects();
            before += used[hosts[i]];
        }
        placed = before;
        limitedByGpus = Arrays.stream(hosts).anyMatch(host -> capacities[host].limitedByGpus());
    }

    static long sum(int[] counts) {
        return Arrays.stream(counts).asLongStream().sum();
    }

    Offer offer() {
        return offer;
    }

    int[] offered() {
        return offered.clone();
    }

    /** The slots that are not yet taken. */
    int[] free() {
        return free.clone();
    }

    /** How many more ranks each host could take if oversubscribed. */
    int[] most() {
        return most.clone();
    }

    int[] objects() {
        return objects.clone();
    }

    int[] each(int count) {
        int[] counts = new int[hosts.length];
        Arrays.fill(counts, count);
        return counts;
    }

    boolean mayOversubscribe() {
        return policy.oversubscribe().orElse(offer.kind() == Offer.Kind.THIS_MACHINE);
    }

    /** The hosts of {@code size} ranks, dealt {@code perTurn} at a time to each host that is below its limit. */
    int[] deal(int size, int[] limits, int[] perTurn) {
        int[] dealt = new int[size];
        int[] left = limits.clone();
        int[] active = IntStream.range(0, hosts.length).toArray();
        int activeCount = active.length;
        int rank = 0;
        while (rank < size) {
            if (activeCount == 0) {
                throw new IllegalStateException("no room for rank " + rank + " of " + size);
            }
            int stillActive = 0;
            for (int a = 0; a < activeCount; a++) {
                int i = active[a];
                int turn = Math.min(Math.min(perTurn[i], left[i]), size - rank);
                Arrays.fill(dealt, rank, rank + turn, hosts[i]);
                rank += turn;
                left[i] -= turn;
                if (left[i] > 0) {
                    active[stillActive++] = i;
                }
            }
            activeCount = stillActive;
        }
        return dealt;
    }

    /** How many of these ranks each host has. */
    int[] counts(int[] hostOfRank) {
        int[] byNode = new int[allocation.nodes().size()];
        for (int host : hostOfRank) {
            byNode[host]++;
        }
        return Arrays.stream(hosts).map(host -> byNode[host]).toArray();
    }

    /** Returns these ranks' hosts, if each has room for its ranks. */
    int[] require(int[] hostOfRank, boolean beyondSlots) throws UsageException {
        int[] counts = counts(hostOfRank);

        for (int i = 0; i < hosts.length; i++) {
            if (counts[i] > (beyondSlots ? most[i] : free[i])) {
                String wanted = "too few " + (limitedByGpus && counts[i] > most[i] ? "GPUs: " : "slots: ") + name(i)
                        + " is to run " + Text.count(counts[i], "rank") + ", but ";
                throw new UsageException(
                        counts[i] > most[i] && offered[i] > 0
                                ? wanted + limitedBy() + " leaves room for " + most[i]
                                : wanted + offer.source() + " gives it "
                                        + Text.count(free[i], placed > 0 ? "free slot" : "slot") + ". " + moreSlots()
                                        + ", or add --oversubscribe");
            }
        }
        return hostOfRank;
    }

    UsageException tooFewSlots(int size) {
        long wanted = (long) placed + size;
        String asked = "too few slots for " + Text.count(wanted, "rank") + ": ";
        if (size > sum(most) && sum(offered) > 0 && limitedByGpus) {
            return new UsageException("too few GPUs for " + Text.count(wanted, "rank") + ": on " + offer.source() + ", "
                    + limitedBy() + " leaves room for " + (placed + sum(most)) + " (" + listing(most)
                    + (placed > 0 ? " still free" : "")
                    + "). jrun --doctor shows the GPUs that each host has for the job");
        } else if (size > sum(most) && sum(offered) > 0) {
            return new UsageException(asked + "on " + (offer.kind() == Offer.Kind.THIS_MACHINE ? "" : "the hosts of ")
                    + offer.source() + ", " + limitedBy() + " leaves room for " + (placed + sum(most)) + " ("
                    + listing(most) + (placed > 0 ? " still free" : "") + "). Run fewer ranks, "
                    + (policy.reservesCpus()
                            ? "give each fewer CPUs, or add --bind-to core:overload-allowed"
                            : "or raise it"));
        }
        String found = asked + offer.source() + " has " + sum(offered) + " (" + listing(offered) + "). " + moreSlots();
        if (sum(offered) == 0) {
            return new UsageException(found);
        }
        return new UsageException(found + (sum(free) > 0 ? ", use -np " + sum(free) : "") + ", or add --oversubscribe");
    }

    private String limitedBy() {
        if (limitedByGpus) {
            return "--gpus-per-proc " + policy.binding().gpus().orElseThrow().perRank();
        }
        return policy.reservesCpus() && policy.binding().rule() instanceof Binding.Mapped rule
                ? "binding each rank to "
                        + Text.count(rule.width(), rule.bindTo().word())
                : "max_slots";
    }

    private String moreSlots() {
        return switch (offer.kind()) {
            case LIST -> "Give the hosts more slots (HOST:N)";
            case FILE -> "Give the hosts more slots (HOST slots=N)";
            case SCHEDULER -> "Ask the scheduler for more tasks";
            case RENDEZVOUS -> "Have more hosts come (--nodes)";
            case POOL -> "Start the pool with more hosts or slots";
            case THIS_MACHINE -> "Name more hosts with --host";
        };
    }

    private String listing(int[] counts) {
        StringJoiner listing = new StringJoiner(", ");
        for (int i = 0; i < Math.min(hosts.length, HOSTS_SHOWN); i++) {
            listing.add(name(i) + ":" + counts[i]);
        }
        return listing + (hosts.length > HOSTS_SHOWN ? " and " + (hosts.length - HOSTS_SHOWN) + " more" : "");
    }

    private String name(int share) {
        return allocation.nodes().get(hosts[share]).host().name();
    }
}
