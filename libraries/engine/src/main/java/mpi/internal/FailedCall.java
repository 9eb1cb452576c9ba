package mpi.internal;

import org.jspecify.annotations.Nullable;

/** Carries a failure out of a call of several steps, to the dialect that made the call. */
public final class FailedCall extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Failure.Kind kind;

    FailedCall(Failure failure) {
        super(failure.message(), null, false, false);
        this.kind = failure.kind();
    }

    public static void throwIf(@Nullable Failure failure) {
        if (failure != null) {
            throw new FailedCall(failure);
        }
    }

    public Failure failure() {
        return new Failure(kind, String.valueOf(getMessage()));
    }
}
