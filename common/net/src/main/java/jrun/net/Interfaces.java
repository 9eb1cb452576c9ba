package jrun.net;

import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A host's addresses, parted into those worth advertising and the rest, each of those with its reason. */
public record Interfaces(List<LocalAddress> usable, List<Skipped> skipped) {
    public Interfaces {
        usable = List.copyOf(usable);
        skipped = List.copyOf(skipped);
    }

    /** An address that is not advertised, and why. */
    public record Skipped(LocalAddress address, String reason) {}

    /** Looks at this host. */
    public static Interfaces survey(InterfaceFilter filter) throws IOException {
        return select(Candidate.onThisHost(), filter);
    }

    static Interfaces select(List<Candidate> candidates, InterfaceFilter filter) {
        List<LocalAddress> usable = new ArrayList<>();
        List<Skipped> skipped = new ArrayList<>();
        Map<InetAddress, LocalAddress> taken = new HashMap<>();
        for (Candidate candidate : candidates) {
            LocalAddress local = candidate.local();
            Optional<String> refusal = refusal(candidate, filter);
            LocalAddress duplicate = taken.get(local.address());
            if (refusal.isPresent()) {
                skipped.add(new Skipped(local, refusal.get()));
            } else if (duplicate != null) {
                skipped.add(new Skipped(local, "same address as " + duplicate.interfaceName()));
            } else {
                taken.put(local.address(), local);
                usable.add(local);
            }
        }
        return new Interfaces(usable, skipped);
    }

    /** Every address, usable or not. */
    public List<LocalAddress> all() {
        List<LocalAddress> all = new ArrayList<>(usable);
        skipped.forEach(entry -> all.add(entry.address()));
        return all;
    }

    private static Optional<String> refusal(Candidate candidate, InterfaceFilter filter) {
        InetAddress address = candidate.local().address();
        // Judged by address, since hosts that route for themselves keep their public address on lo.
        if (address.isLoopbackAddress() && !filter.namesLoopback(candidate.local())) {
            return Optional.of("loopback");
        }
        if (address.isLinkLocalAddress() && address.getAddress().length > 4) {
            return Optional.of("IPv6 link-local");
        }
        return switch (candidate.state()) {
            case DOWN -> Optional.of("link is down or has no carrier");
            case BONDED -> Optional.of("slave of a bond");
            case TENTATIVE -> Optional.of("IPv6 address is still tentative");
            case CONFLICTING -> Optional.of("IPv6 address failed duplicate detection");
            case READY -> filter.refusal(candidate.local());
        };
    }
}
