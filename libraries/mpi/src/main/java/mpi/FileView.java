package mpi;

/** Which parts of a file a rank sees: from a displacement in bytes on, the data of one file type after another. */
public final class FileView {
    private final long disp;
    private final Datatype etype;
    private final Datatype filetype;
    private final String datarep;

    /** Offsets in the file count items of {@code etype}. */
    public FileView(long disp, Datatype etype, Datatype filetype, String datarep) {
        this.disp = disp;
        this.etype = etype;
        this.filetype = filetype;
        this.datarep = datarep;
    }

    /** Returns where the view begins, in bytes. */
    public long getDisp() {
        return disp;
    }

    /** Returns what offsets count. */
    public Datatype getEType() {
        return etype;
    }

    /** Returns the pattern that repeats through the file. */
    public Datatype getFileType() {
        return filetype;
    }

    /** Returns {@code native}, {@code internal} or {@code external32}. */
    public String getDataRep() {
        return datarep;
    }
}
