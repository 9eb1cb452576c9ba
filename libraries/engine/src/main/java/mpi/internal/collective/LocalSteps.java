package mpi.internal.collective;

import java.io.PrintWriter;
import java.io.StringWriter;
import mpi.internal.Failure;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/** The steps that involve no other rank. Each returns its failure, if it has one. */
public final class LocalSteps {
    private LocalSteps() {}

    static @Nullable Failure copy(Region from, Region to) {
        if (from.size() > to.size()) {
            return new Failure(
                    Failure.Kind.TRUNCATED,
                    "this rank sends itself " + from.size() + " bytes, but has room for " + to.size());
        }
        from.copyTo(to);
        return null;
    }

    public static @Nullable Failure combine(Reduction reduction, Region left, Region right, Region result) {
        try {
            reduction.apply(left, right, result);
            return null;
        } catch (RuntimeException e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            return new Failure(
                    Failure.Kind.USER_FUNCTION,
                    "the operation's function threw " + trace.toString().strip());
        }
    }
}
