package jrun.launcher.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.Policy.Numbering;
import jrun.launcher.plan.Policy.Strategy;
import jrun.launcher.plan.allocation.Allocation;
import jrun.launcher.plan.allocation.Offer;
import jrun.launcher.plan.allocation.Offer.Share;
import jrun.launcher.plan.allocation.Rankfile;
import jrun.launcher.text.Text;

/** Gives each rank a host, one program after another, in time linear in ranks and hosts. */
final class Mapper {
    static final int MAX_RANKS = 1 << 22;

    private final Allocation allocation;
    private final Policy policy;
    private final Capacity[] capacities;
    private final int[] used;
    /** How far programs that go through an offer's mentions have got, so that the next continues there. */
    private final IdentityHashMap<Offer, Integer> taken = new IdentityHashMap<>();

    private int[] hostOfRank = new int[0];

    Mapper(Allocation allocation, Policy policy, Capacity[] capacities) {
        this.allocation = allocation;
        this.policy = policy;
        this.capacities = capacities;
        this.used = new int[capacities.length];
    }

    /** @param counts for each program; empty for as many ranks as there is slots for */
    RankLayout map(List<OptionalInt> counts) throws UsageException {
        List<Integer> sizes = new ArrayList<>();
        for (int program = 0; program < counts.size(); program++) {
            Offer offer = allocation.offers().get(program);
            FreeSlots slots = new FreeSlots(offer, allocation, policy, capacities, used);
            int[] hosts = renumbered(mapProgram(slots, counts.get(program)), slots);
            int first = hostOfRank.length;
            hostOfRank = Arrays.copyOf(hostOfRank, first + hosts.length);
            System.arraycopy(hosts, 0, hostOfRank, first, hosts.length);
            for (int host : hosts) {
                used[host]++;
            }
            sizes.add(hosts.length);
        }
        return new RankLayout(hostOfRank, List.copyOf(sizes), capacities, used);
    }

    private int[] mapProgram(FreeSlots slots, OptionalInt count) throws UsageException {
        return switch (policy.strategy()) {
            case FILL, DEAL, SPAN -> bySlots(slots, size(count, FreeSlots.sum(slots.free()), slots));
            case PER_OBJECT -> perObject(slots, count);
            case HYDRA -> roundTheList(slots, count);
            case SEQUENCE -> inSequence(slots, count);
            case RANKFILE -> asListed(slots, count);
        };
    }

    private int size(OptionalInt count, long otherwise, FreeSlots slots) throws UsageException {
        long size = count.isPresent() ? count.getAsInt() : otherwise;
        if (size == 0) {
            throw slots.tooFewSlots(1);
        }
        if (hostOfRank.length + size > MAX_RANKS) {
            throw new UsageException(
                    (hostOfRank.length + size) + " ranks are more than the " + MAX_RANKS + " that a job can have");
        }
        return (int) size;
    }

    private int[] bySlots(FreeSlots slots, int size) throws UsageException {
        int[] free = slots.free();
        boolean fits = size <= FreeSlots.sum(free);
        if (!fits && (!slots.mayOversubscribe() || size > FreeSlots.sum(slots.most()))) {
            throw slots.tooFewSlots(size);
        }
        if (policy.strategy() != Strategy.FILL) {
            return slots.deal(
                    size,
                    fits ? free : slots.most(),
                    policy.strategy() == Strategy.SPAN ? slots.objects() : slots.each(1));
        }
        if (fits) {
            return slots.deal(size, free, free);
        }
        // Each host gets its slots and an even part of the excess.
        int[] spare = slots.most();
        for (int i = 0; i < spare.length; i++) {
            spare[i] -= free[i];
        }
        int[] counts = slots.counts(slots.deal(size - (int) FreeSlots.sum(free), spare, slots.each(1)));
        for (int i = 0; i < counts.length; i++) {
            counts[i] += free[i];
        }
        return slots.deal(size, counts, counts);
    }

    private int[] perObject(FreeSlots slots, OptionalInt count) throws UsageException {
        int[] counts = slots.objects();
        int[] offered = slots.offered();
        for (int i = 0; i < counts.length; i++) {
            counts[i] = offered[i] == 0 ? 0 : (int) Math.min(MAX_RANKS + 1, (long) counts[i] * policy.ranksPerObject());
        }
        long places = FreeSlots.sum(counts);
        int size = size(count, places, slots);
        if (size > places) {
            throw new UsageException(Text.count(size, "rank") + " were asked for, but at " + policy.ranksPerObject()
                    + " per " + policy.objects().word() + ", " + slots.offer().source() + " has room for " + places
                    + ". Use -np " + places + ", or allow more per "
                    + policy.objects().word());
        }
        return slots.require(slots.deal(size, counts, counts), slots.mayOversubscribe());
    }

    private int[] roundTheList(FreeSlots slots, OptionalInt count) throws UsageException {
        // As in Hydra, neighbouring mentions of a host are one, which matters to -ppn.
        List<Share> turns = new ArrayList<>();
        long round = 0;
        for (Share mention : slots.offer().mentions()) {
            boolean again = !turns.isEmpty() && turns.get(turns.size() - 1).host() == mention.host();
            int size = mention.slots().orElse(capacities[mention.host()].slots());
            if (size > 0 && !(again && policy.ranksPerObject() > 0)) {
                Capacity host = capacities[mention.host()];
                size = host.limitedByGpus() ? Math.max(1, Math.min(size, host.limit())) : size;
                size = policy.ranksPerObject() > 0 ? policy.ranksPerObject() : size;
                turns.add(new Share(mention.host(), OptionalInt.of(size)));
                round += size;
            }
        }
        int[] hosts = new int[size(count, round, slots)];
        if (round == 0) {
            throw slots.tooFewSlots(hosts.length);
        }
        long skip = advance(slots.offer(), hosts.length) % round;
        for (int rank = 0, turn = 0; rank < hosts.length; turn = (turn + 1) % turns.size()) {
            int size = turns.get(turn).slots().getAsInt();
            for (long i = skip; i < size && rank < hosts.length; i++) {
                hosts[rank++] = turns.get(turn).host();
            }
            skip = Math.max(0, skip - size);
        }
        return slots.require(hosts, slots.mayOversubscribe());
    }

    private int[] inSequence(FreeSlots slots, OptionalInt count) throws UsageException {
        List<Integer> lines = slots.offer().mentions().stream()
                .filter(mention -> mention.slots().orElse(1) > 0)
                .map(Share::host)
                .toList();
        int size = size(count, lines.size(), slots);
        int first = advance(slots.offer(), size);
        if (first + size > lines.size()) {
            throw new UsageException("--map-by seq needs a line for each of " + Text.count(first + size, "rank")
                    + ", but " + slots.offer().source() + " has " + lines.size());
        }
        return slots.require(toArray(lines.subList(first, first + size)), true);
    }

    private int[] asListed(FreeSlots slots, OptionalInt count) throws UsageException {
        List<Integer> lines = allocation.rankfileHosts();
        int first = hostOfRank.length;
        int size = size(count, lines.size(), slots);
        if (first + size > lines.size()) {
            throw new UsageException("rankfile "
                    + Text.quote(policy.request().rankfile().orElseThrow().name()) + " has no line for rank "
                    + lines.size());
        }
        Set<Integer> offered = new HashSet<>();
        slots.offer().shares().forEach(share -> offered.add(share.host()));
        for (int rank = first; rank < first + size; rank++) {
            if (!offered.contains(lines.get(rank))) {
                Rankfile.RankLine rankLine =
                        policy.request().rankfile().orElseThrow().lines().get(rank);
                throw new UsageException(rankLine.at() + ": the rankfile uses " + rankLine.host() + ", which "
                        + slots.offer().source() + " leaves out");
            }
        }
        return slots.require(toArray(lines.subList(first, first + size)), slots.mayOversubscribe());
    }

    private int[] renumbered(int[] hosts, FreeSlots slots) {
        if (policy.numbering() == Numbering.AS_MAPPED) {
            return hosts;
        }
        int[] counts = slots.counts(hosts);
        int[] perTurn = switch (policy.numbering()) {
            case ACROSS_HOSTS -> slots.each(1);
            case ACROSS_OBJECTS -> slots.objects();
            default -> counts;
        };
        return slots.deal(hosts.length, counts, perTurn);
    }

    /** Returns how many ranks earlier programs have taken from the offer. */
    private int advance(Offer offer, int ranks) {
        int before = taken.getOrDefault(offer, 0);
        taken.put(offer, before + ranks);
        return before;
    }

    private static int[] toArray(List<Integer> hosts) {
        return hosts.stream().mapToInt(Integer::intValue).toArray();
    }
}
