package jrun.protocol;

/**
 * What tells one fence from the others that are open at the same time.
 *
 * @param tag chosen by the members, so that their threads can be in several fences over the same set
 */
public record FenceId(ProcessSet members, Purpose purpose, String tag) {
    /** What the release of a fence means to the launcher. */
    public enum Purpose {
        PLAIN,
        /** The members' jobs are connected from now on. */
        CONNECT,
        /** One of their connections is over. */
        DISCONNECT
    }

    public static FenceId over(ProcessSet members) {
        return new FenceId(members, Purpose.PLAIN, "");
    }

    /** It stands for the id in maps, as in {@link ProcessSet}. */
    @Override
    public String toString() {
        return members + " " + purpose + " " + tag;
    }
}
