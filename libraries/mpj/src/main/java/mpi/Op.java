package mpi;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import mpi.internal.data.BuiltInReduction;
import mpi.internal.data.FunctionReduction;
import mpi.internal.data.Operand;
import mpi.internal.data.Operator;
import mpi.internal.data.Reduction;
import org.jspecify.annotations.Nullable;

/** An operation for reductions: one of those in {@link MPI}, such as {@link MPI#SUM}, or a user's own. */
public class Op {
    private final @Nullable Operator operator;
    private final @Nullable User_function function;
    private final boolean commutative;

    /** Makes an operation of an associative function. Unless it commutes, it gets its operands in rank order. */
    public Op(User_function function, boolean commute) throws MPIException {
        this.operator = null;
        this.function = Objects.requireNonNull(function);
        this.commutative = commute;
    }

    Op(Operator operator) {
        this.operator = operator;
        this.function = operator == Operator.MAXLOC || operator == Operator.MINLOC
                ? new Locating(operator == Operator.MAXLOC)
                : null;
        this.commutative = true;
    }

    /** Does nothing. */
    public void free() {}

    final Reduction on(Datatype type) {
        Operand operand = type.operand;
        User_function own = function;
        if (operand != null && own == null && operator != null && operator.accepts(operand)) {
            return new BuiltInReduction(operator, operand);
        } else if (operand == null || own == null || (operator != null && !type.paired)) {
            throw cannotApply(type);
        }
        return new FunctionReduction(type.layout, commutative) {
            @Override
            protected Object allocate(int bytes) {
                return operand.base().newArray(bytes / type.unit());
            }

            @Override
            protected void call(Object in, Object inOut, int count) {
                own.Call(in, 0, inOut, 0, count, type);
            }
        };
    }

    /** Combines the objects of some ranks in their order, into the items. */
    final void fold(List<byte[]> ranks, Items result) {
        if (function == null || operator != null) {
            throw cannotApply(result.type());
        }
        Object[] sum = null;
        for (byte[] serialized : ranks) {
            // The function may cast its operands to the class of the user's own array.
            Class<?> element =
                    Objects.requireNonNull(result.buffer()).getClass().getComponentType();
            Object[] next = (Object[])
                    Array.newInstance(element, result.count() * result.type().Extent());
            new Items(next, 0, result.count(), result.type()).store(serialized);
            if (sum != null) {
                function.Call(sum, 0, next, 0, result.count(), result.type());
            }
            sum = next;
        }
        result.store(new Items(sum, 0, result.count(), result.type()).objects());
    }

    private MPIException cannotApply(Datatype type) {
        return new MPIException("a reduction cannot apply "
                + (operator == null ? "a user's operation" : "MPI." + operator) + " to " + type);
    }

    /** Keeps the better value, and of equal ones the lower location. */
    private static final class Locating extends User_function {
        private final boolean highest;

        Locating(boolean highest) {
            this.highest = highest;
        }

        @Override
        public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
            for (int i = 0; i < count * type.Size(); i += 2) {
                int order = compare(in, inOut, i);
                if (order == 0 ? compare(in, inOut, i + 1) < 0 : (order > 0) == highest) {
                    System.arraycopy(in, i, inOut, i, 2);
                }
            }
        }

        private static int compare(Object left, Object right, int index) {
            // Adding zero makes -0.0 equal to 0.0.
            return left instanceof long[] longs
                    ? Long.compare(longs[index], ((long[]) right)[index])
                    : Double.compare(Array.getDouble(left, index) + 0d, Array.getDouble(right, index) + 0d);
        }
    }
}
