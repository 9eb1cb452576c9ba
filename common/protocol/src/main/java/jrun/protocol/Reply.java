package jrun.protocol;

/** The launcher's answer to a {@link Request}. */
public sealed interface Reply {
    record Done() implements Reply {}

    /** The owner's job is named by its {@link Launch#uniqueId}. */
    record Found(Request.Datum value, String ownerId, int ownerRank) implements Reply {}

    /** With the ranks that have left it so far, as {@link jrun.os.hardware.Ranges} */
    record Described(JobOutline job, String departed) implements Reply {}

    /** The why is a clause for the user. */
    record Refused(Reason reason, String why) implements Reply {}

    /** What a library has to tell apart. */
    enum Reason {
        NOT_FOUND,
        DUPLICATE,
        TIMED_OUT,
        OVER_LIMIT,
        CANNOT_START
    }
}
