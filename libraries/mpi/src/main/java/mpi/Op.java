package mpi;

import java.util.Objects;
import mpi.internal.data.BuiltInReduction;
import mpi.internal.data.Operand;
import mpi.internal.data.Operator;
import mpi.internal.data.Reduction;
import org.jspecify.annotations.Nullable;

/** An operation for reductions: one of those in {@link MPI}, such as {@link MPI#SUM}, or a user's own. */
public final class Op implements Freeable {
    private final String name;
    private final @Nullable Operator operator;
    private final boolean commutative;

    /** By operand, made when first needed. They are immutable, so a race does no harm. */
    private final @Nullable Reduction[] builtIn = new Reduction[Operand.values().length];

    private @Nullable UserFunction function;
    private boolean freed;

    /** Makes an operation of an associative function. Unless it commutes, it gets its operands in rank order. */
    public Op(UserFunction function, boolean commute) {
        this.name = "a user's operation";
        this.operator = null;
        this.function = Objects.requireNonNull(function);
        this.commutative = commute;
    }

    /** With no operator, it is one that only one-sided communication could use. */
    Op(String name, @Nullable Operator operator) {
        this.name = name;
        this.operator = operator;
        this.commutative = operator != null;
    }

    /** Returns whether the order of the operands is of no account. */
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public void free() throws MPIException {
        if (function == null) {
            throw MPI.error(MPI.ERR_OP, "a predefined or freed operation cannot be freed");
        }
        function = null;
        freed = true;
    }

    /** Returns whether this has been freed. */
    public boolean isNull() {
        return freed;
    }

    @Override
    public String toString() {
        return name;
    }

    /** Returns null if the operation does not apply to the type. */
    @Nullable
    @SuppressWarnings("EnumOrdinal")
    Reduction on(Datatype type) {
        if (function != null) {
            return new UserReduction(function, commutative, type);
        }
        Operand operand = type.operand();
        if (operator == null || operand == null || !operator.accepts(operand)) {
            return null;
        }
        Reduction reduction = builtIn[operand.ordinal()];
        if (reduction == null) {
            reduction = new BuiltInReduction(operator, operand);
            builtIn[operand.ordinal()] = reduction;
        }
        return reduction;
    }
}
