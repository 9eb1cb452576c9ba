package jrun.daemon.message;

/** The rml tags, one for each family of {@link Message}. */
public enum Tag {
    /** A daemon's first word to the launcher. */
    HELLO(Hello.class),
    POOL_ORDER(PoolOrder.class),
    POOL_REPORT(PoolReport.class),
    JOB_ORDER(JobOrder.class),
    JOB_REPORT(JobReport.class),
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
