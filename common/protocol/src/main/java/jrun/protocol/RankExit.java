package jrun.protocol;

/**
 * How a rank ended.
 *
 * @param detail why it could not start, or why a status of 0 is not a success; otherwise empty
 */
public record RankExit(int rank, Manner manner, int status, String detail) {
    public static RankExit exited(int rank, int status) {
        return new RankExit(rank, Manner.EXITED, status, "");
    }

    public static RankExit couldNotStart(int rank, int status, String why) {
        return new RankExit(rank, Manner.COULD_NOT_START, status, why);
    }

    public static RankExit neverStarted(int rank) {
        return new RankExit(rank, Manner.NEVER_STARTED, 0, "");
    }

    public boolean failed() {
        return status != 0;
    }

    /** What is known beyond the status. */
    public enum Manner {
        /** With this status, or by the signal that it stands for: the JVM cannot tell the two apart. */
        EXITED,
        /** By KILL, just as the kernel was killing for want of memory. */
        OUT_OF_MEMORY,
        COULD_NOT_START,
        /** The job was stopped first. */
        NEVER_STARTED
    }
}
