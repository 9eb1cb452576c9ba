package jrun.protocol.spec;

/** A node lacks the CPUs that a binding asks for. The message says so to the user, and does not name the node. */
public final class BindingException extends Exception {
    private static final long serialVersionUID = 1L;

    BindingException(String message) {
        super(message);
    }
}
