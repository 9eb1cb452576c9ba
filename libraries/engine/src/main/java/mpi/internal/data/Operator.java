package mpi.internal.data;

/** The built-in reduction operators. */
public enum Operator {
    SUM,
    PROD,
    MAX,
    MIN,
    LAND,
    LOR,
    LXOR,
    BAND,
    BOR,
    BXOR,
    MAXLOC,
    MINLOC;

    public boolean accepts(Operand operand) {
        return switch (operand.shape) {
            case INTEGER -> this != MAXLOC && this != MINLOC;
            case TRUTH -> this == LAND || this == LOR || this == LXOR;
            case REAL -> this == SUM || this == PROD || this == MAX || this == MIN;
            case COMPLEX -> this == SUM || this == PROD;
            case INDEXED -> this == MAXLOC || this == MINLOC;
        };
    }

    boolean logical(boolean a, boolean b) {
        return this == LAND ? a && b : this == LOR ? a || b : a != b;
    }
}
