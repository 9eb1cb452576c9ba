package jrun.launcher.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import jrun.launcher.allocation.Allocation;
import jrun.launcher.allocation.Offer;
import jrun.launcher.allocation.Offer.Share;
import jrun.launcher.allocation.Rankfile;
import jrun.launcher.options.Text;
import jrun.launcher.options.UsageException;
import jrun.launcher.placement.Policy.Numbering;
import jrun.launcher.placement.Policy.Strategy;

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

    /** @param counts for each program; empty for as many ranks as there is room for */
    Layout map(List<OptionalInt> counts) throws UsageException {
        List<Integer> sizes = new ArrayList<>();
        for (int program = 0; program < counts.size(); program++) {
            Offer offer = allocation.offers().get(program);
            Room room = new Room(offer, allocation, policy, capacities, used);
            int[] hosts = renumbered(mapProgram(room, counts.get(program)), room);
            int first = hostOfRank.length;
            hostOfRank = Arrays.copyOf(hostOfRank, first + hosts.length);
            System.arraycopy(hosts, 0, hostOfRank, first, hosts.length);
            for (int host : hosts) {
                used[host]++;
            }
            sizes.add(hosts.length);
        }
        return new Layout(hostOfRank, List.copyOf(sizes), capacities, used);
    }

    private int[] mapProgram(Room room, OptionalInt count) throws UsageException {
        return switch (policy.strategy()) {
            case FILL, DEAL, SPAN -> bySlots(room, size(count, Room.sum(room.free()), room));
            case PER_OBJECT -> perObject(room, count);
            case HYDRA -> roundTheList(room, count);
            case SEQUENCE -> inSequence(room, count);
            case RANKFILE -> asListed(room, count);
        };
    }

    private int size(OptionalInt count, long otherwise, Room room) throws UsageException {
        long size = count.isPresent() ? count.getAsInt() : otherwise;
        if (size == 0) {
            throw room.tooFewSlots(1);
        }
        if (hostOfRank.length + size > MAX_RANKS) {
            throw new UsageException(
                    (hostOfRank.length + size) + " ranks are more than the " + MAX_RANKS + " that a job can have");
        }
        return (int) size;
    }

    private int[] bySlots(Room room, int size) throws UsageException {
        int[] free = room.free();
        boolean fits = size <= Room.sum(free);
        if (!fits && (!room.mayOversubscribe() || size > Room.sum(room.most()))) {
            throw room.tooFewSlots(size);
        }
        if (policy.strategy() != Strategy.FILL) {
            return room.deal(
                    size,
                    fits ? free : room.most(),
                    policy.strategy() == Strategy.SPAN ? room.objects() : room.each(1));
        }
        if (fits) {
            return room.deal(size, free, free);
        }
        // Each host gets its slots and an even part of the excess.
        int[] spare = room.most();
        for (int i = 0; i < spare.length; i++) {
            spare[i] -= free[i];
        }
        int[] counts = room.counts(room.deal(size - (int) Room.sum(free), spare, room.each(1)));
        for (int i = 0; i < counts.length; i++) {
            counts[i] += free[i];
        }
        return room.deal(size, counts, counts);
    }

    private int[] perObject(Room room, OptionalInt count) throws UsageException {
        int[] counts = room.objects();
        int[] offered = room.offered();
        for (int i = 0; i < counts.length; i++) {
            counts[i] = offered[i] == 0 ? 0 : (int) Math.min(MAX_RANKS + 1, (long) counts[i] * policy.ranksPerObject());
        }
        long places = Room.sum(counts);
        int size = size(count, places, room);
        if (size > places) {
            throw new UsageException(Text.count(size, "rank") + " were asked for, but at " + policy.ranksPerObject()
                    + " per " + policy.objects().word() + ", " + room.offer().source() + " has room for " + places
                    + ". Use -np " + places + ", or allow more per "
                    + policy.objects().word());
        }
        return room.require(room.deal(size, counts, counts), room.mayOversubscribe());
    }

    private int[] roundTheList(Room room, OptionalInt count) throws UsageException {
        // As in Hydra, neighbouring mentions of a host are one, which matters to -ppn.
        List<Share> turns = new ArrayList<>();
        long round = 0;
        for (Share mention : room.offer().mentions()) {
            boolean again = !turns.isEmpty() && turns.get(turns.size() - 1).host() == mention.host();
            int slots = mention.slots().orElse(capacities[mention.host()].slots());
            if (slots > 0 && !(again && policy.ranksPerObject() > 0)) {
                slots = policy.ranksPerObject() > 0 ? policy.ranksPerObject() : slots;
                turns.add(new Share(mention.host(), OptionalInt.of(slots)));
                round += slots;
            }
        }
        int[] hosts = new int[size(count, round, room)];
        if (round == 0) {
            throw room.tooFewSlots(hosts.length);
        }
        long skip = advance(room.offer(), hosts.length) % round;
        for (int rank = 0, turn = 0; rank < hosts.length; turn = (turn + 1) % turns.size()) {
            int slots = turns.get(turn).slots().getAsInt();
            for (long i = skip; i < slots && rank < hosts.length; i++) {
                hosts[rank++] = turns.get(turn).host();
            }
            skip = Math.max(0, skip - slots);
        }
        return room.require(hosts, room.mayOversubscribe());
    }

    private int[] inSequence(Room room, OptionalInt count) throws UsageException {
        List<Integer> lines = new ArrayList<>();
        for (Share mention : room.offer().mentions()) {
            if (mention.slots().orElse(1) > 0) {
                lines.add(mention.host());
            }
        }
        int size = size(count, lines.size(), room);
        int first = advance(room.offer(), size);
        if (first + size > lines.size()) {
            throw new UsageException("--map-by seq needs a line for each of " + Text.count(first + size, "rank")
                    + ", but " + room.offer().source() + " has " + lines.size());
        }
        return room.require(toArray(lines.subList(first, first + size)), true);
    }

    private int[] asListed(Room room, OptionalInt count) throws UsageException {
        List<Integer> seats = allocation.rankfileHosts();
        int first = hostOfRank.length;
        int size = size(count, seats.size(), room);
        if (first + size > seats.size()) {
            throw new UsageException("rankfile "
                    + Text.quote(policy.request().rankfile().orElseThrow().name()) + " has no line for rank "
                    + seats.size());
        }
        Set<Integer> offered = new HashSet<>();
        room.offer().shares().forEach(share -> offered.add(share.host()));
        for (int rank = first; rank < first + size; rank++) {
            if (!offered.contains(seats.get(rank))) {
                Rankfile.Seat seat =
                        policy.request().rankfile().orElseThrow().seats().get(rank);
                throw new UsageException(seat.at() + ": the rankfile uses " + seat.host() + ", which "
                        + room.offer().source() + " leaves out");
            }
        }
        return room.require(toArray(seats.subList(first, first + size)), room.mayOversubscribe());
    }

    private int[] renumbered(int[] hosts, Room room) {
        if (policy.numbering() == Numbering.AS_MAPPED) {
            return hosts;
        }
        int[] counts = room.counts(hosts);
        int[] perTurn = switch (policy.numbering()) {
            case ACROSS_HOSTS -> room.each(1);
            case ACROSS_OBJECTS -> room.objects();
            default -> counts;
        };
        return room.deal(hosts.length, counts, perTurn);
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
