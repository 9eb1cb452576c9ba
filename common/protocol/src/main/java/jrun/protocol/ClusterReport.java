package jrun.protocol;

import java.util.List;
import jrun.net.Attempt;

/** To the launcher, about the daemons themselves. */
public sealed interface ClusterReport extends Message {
    /** A child has linked to the sender. */
    record Adopted(int child) implements ClusterReport {}

    /** The sender cannot reach its parent, and stays with the launcher. */
    record Stranded(List<Attempt> attempts) implements ClusterReport {}

    record Probed(List<Attempt> attempts) implements ClusterReport {}

    /** The sender has been told to end, and will once the launcher has stopped its jobs. */
    record WindingDown(String reason) implements ClusterReport {}

    /** The sender is about to go. */
    record Leaving(String reason) implements ClusterReport {}
}
