package jrun.launcher.options;

/** The user's input cannot be run. The message says why and what to try, and is printed after "jrun: ". */
public final class UsageException extends Exception {
    private static final long serialVersionUID = 1L;
    private static final int BAD_USAGE = 2;

    private final int status;

    public UsageException(String message) {
        this(message, BAD_USAGE);
    }

    public UsageException(String message, int status) {
        super(message);
        this.status = status;
    }

    /** What jrun exits with. */
    public int status() {
        return status;
    }
}
