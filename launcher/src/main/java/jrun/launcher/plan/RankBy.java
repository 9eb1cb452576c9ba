package jrun.launcher.plan;

import java.util.Optional;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.plan.Policy.Numbering;
import jrun.os.hardware.Level;

/**
 * The value of {@code --rank-by}.
 *
 * @param withinHost the objects by which each host's bound ranks are then ordered
 */
record RankBy(Numbering numbering, Optional<Level> withinHost) {
    static RankBy parse(Value value) throws UsageException {
        String[] parts = value.keyword().split(":", 2);
        RankBy plain = switch (parts[0]) {
            case "slot" -> new RankBy(Numbering.HOST_BY_HOST, Optional.empty());
            case "node" -> new RankBy(Numbering.ACROSS_HOSTS, Optional.empty());
            case "span" -> new RankBy(Numbering.ACROSS_OBJECTS, Optional.empty());
            case "fill" -> new RankBy(Numbering.HOST_BY_HOST, Optional.of(Level.HWTHREAD));
            default -> {
                if (MapBy.level(parts[0]).isEmpty()) {
                    throw value.refusal(MapBy.suggestion(parts[0], "slot", "node", "fill", "span"));
                }
                yield new RankBy(Numbering.HOST_BY_HOST, MapBy.level(parts[0]));
            }
        };
        if (parts.length == 1) {
            return plain;
        }
        return switch (parts[1]) {
            case "span" -> new RankBy(Numbering.ACROSS_OBJECTS, plain.withinHost);
            case "fill" -> new RankBy(Numbering.HOST_BY_HOST, Optional.of(Level.HWTHREAD));
            default -> throw value.refusal("the modifiers are span and fill");
        };
    }
}
