package mpi;

/** A rank's partners in a shift. */
@SuppressWarnings("checkstyle:MemberName")
public class ShiftParms {
    /** Whom it receives from. */
    public int rank_source;

    /** Whom it sends to. */
    public int rank_dest;

    ShiftParms(int source, int dest) {
        this.rank_source = source;
        this.rank_dest = dest;
    }
}
