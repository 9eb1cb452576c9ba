package jrun.launcher.plan.allocation;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntPredicate;

/**
 * The hosts that one program may use. Programs that share a source share the very same offer.
 *
 * @param source where they come from, for messages: {@code hostfile 'hosts'}
 * @param shares each host once, in the order of first mention
 * @param mentions every mention in order, a bare one with one slot: what Hydra and {@code --map-by seq} go by
 */
public record Offer(String source, Kind kind, List<Share> shares, List<Share> mentions) {
    /** The part of it that is on these nodes. */
    Offer on(IntPredicate nodes) {
        List<Share> kept =
                shares.stream().filter(share -> nodes.test(share.host)).toList();
        return kept.size() == shares.size()
                ? this
                : new Offer(
                        "the rest of " + source,
                        kind,
                        kept,
                        mentions.stream()
                                .filter(share -> nodes.test(share.host))
                                .toList());
    }

    /** Who decides how many slots there are. */
    public enum Kind {
        THIS_MACHINE,
        LIST,
        FILE,
        SCHEDULER,
        RENDEZVOUS,
        POOL
    }

    /**
     * A part of one host.
     *
     * @param host an index into {@link Allocation#nodes}
     * @param slots empty for all that the host has
     */
    public record Share(int host, OptionalInt slots) {}
}
