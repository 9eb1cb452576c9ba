package jrun.protocol;

/** The rml tags, one for each family of {@link Message}. */
public enum Tag {
    /** A daemon's first message to the launcher. */
    HELLO(DaemonHello.class),
    CLUSTER_ORDER(ClusterOrder.class),
    CLUSTER_REPORT(ClusterReport.class),
    JOB_ORDER(JobOrder.class),
    JOB_REPORT(JobReport.class),
    FENCE_ORDER(FenceOrder.class),
    PEER(PeerMessage.class),
    /** The gather of a fence, whose parts are the nodes' new entries and not messages. */
    FENCE(Message.class);

    private final Class<? extends Message> family;

    Tag(Class<? extends Message> family) {
        this.family = family;
    }

    static Tag of(Class<?> type) {
        for (Tag tag : values()) {
            if (tag.family.isAssignableFrom(type)) {
                return tag;
            }
        }
        throw new IllegalArgumentException(type + " is no message");
    }
}
