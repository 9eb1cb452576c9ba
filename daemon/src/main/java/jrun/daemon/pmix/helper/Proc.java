package jrun.daemon.pmix.helper;

import com.sun.jna.Pointer;
import jrun.os.OsText;

/** A process as libpmix names it, or all of a job's. */
public record Proc(String namespace, int rank) {
    /** Stands for all ranks of a namespace. */
    public static final int WILDCARD = -2;

    /** A {@code pmix_proc_t} is a namespace and then a rank. */
    private static final int RANK_OFFSET = 256;

    static final int BYTES = RANK_OFFSET + Integer.BYTES;

    static int rankOf(Pointer proc) {
        return proc.getInt(RANK_OFFSET);
    }

    /** From an array that libpmix has made. */
    static Proc at(Pointer procs, long index) {
        return new Proc(procs.getString(index * BYTES), procs.getInt(index * BYTES + RANK_OFFSET));
    }

    byte[] toStruct() {
        return Arena.struct(BYTES)
                .put(OsText.encode(namespace))
                .putInt(RANK_OFFSET, rank)
                .array();
    }

    public Fields.Writer write(Fields.Writer out) {
        return out.text(namespace).number(rank);
    }

    public static Proc read(Fields.Reader in) {
        return new Proc(in.text(), in.number());
    }
}
