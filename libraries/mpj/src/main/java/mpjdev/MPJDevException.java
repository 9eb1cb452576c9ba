package mpjdev;

import xdev.XDevException;

/** Programs may catch this in place of {@code MPIException}. */
public class MPJDevException extends XDevException {
    private static final long serialVersionUID = 1;

    /** Makes one with no message. */
    public MPJDevException() {}

    /** Makes one with a message. */
    public MPJDevException(String message) {
        super(message);
    }

    /** Makes one with a cause. */
    public MPJDevException(Throwable cause) {
        super(cause);
    }
}
