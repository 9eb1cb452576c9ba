package mpi;

/** A version of the MPI standard. */
public final class Version {
    private final int version;
    private final int subVersion;

    Version(int version, int subVersion) {
        this.version = version;
        this.subVersion = subVersion;
    }

    /** Returns the part before the dot. */
    public int getVersion() {
        return version;
    }

    /** Returns the part after the dot. */
    public int getSubVersion() {
        return subVersion;
    }
}
