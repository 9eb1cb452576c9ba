package jrun.launcher.cli;

import jrun.os.ExitStatus;

/** The user's input cannot be run. The message says why and what to try, and is printed after "jrun: ". */
public final class UsageException extends Exception {
    private static final long serialVersionUID = 1L;

    private final int status;

    public UsageException(String message) {
        this(message, ExitStatus.BAD_INPUT);
    }

    public UsageException(String message, int status) {
        super(message);
        this.status = status;
    }

    /** The same, and if it is about bad input, with the defaults that may be behind it. */
    public UsageException withDefaultsNamed(Options options) {
        return status == ExitStatus.BAD_INPUT
                ? new UsageException(options.withDefaultsNamed(String.valueOf(getMessage())))
                : this;
    }

    /** What jrun exits with. */
    public int status() {
        return status;
    }
}
