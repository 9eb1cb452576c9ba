package jrun.os;

/** The exit statuses that jrun promises, where they are not a rank's own. */
public final class ExitStatus {
    public static final int SUCCESS = 0;

    /** Ranks have misused MPI, or asked for what jrun does not do. */
    public static final int MPI_MISUSE = 1;

    public static final int BAD_INPUT = 2;
    public static final int TIME_LIMIT = 124;
    public static final int JRUN_FAILED = 125;
    public static final int NOT_EXECUTABLE = 126;
    public static final int NOT_FOUND = 127;
    public static final int SIGNAL_BASE = 128;

    private ExitStatus() {}

    public static int of(Signal signal) {
        return SIGNAL_BASE + signal.number();
    }
}
