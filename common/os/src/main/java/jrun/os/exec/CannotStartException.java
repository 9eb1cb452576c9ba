package jrun.os.exec;

/** A rank cannot start here. The message names neither rank nor host, so that alike ones fold into one. */
public final class CannotStartException extends Exception {

    private static final long serialVersionUID = 1L;

    private final int status;

    public CannotStartException(String message, int status) {
        super(message);
        this.status = status;
    }

    /** The job's exit status. */
    public int status() {
        return status;
    }
}
