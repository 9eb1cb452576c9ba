package xdev;

/** Programs may catch this in place of {@code MPIException}. */
public class XDevException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes one with no message. */
    public XDevException() {}

    /** Makes one with a message. */
    public XDevException(String message) {
        super(message);
    }

    /** Makes one with a cause. */
    public XDevException(Throwable cause) {
        super(cause);
    }
}
