package mpi;

import mpi.internal.engine.Operation;

/** A read or a write of a file. It is done by the time that it has a request. */
final class FileAccess extends Operation {
    private final long bytes;

    FileAccess(long bytes) {
        this.bytes = bytes;
        complete();
    }

    long bytes() {
        return bytes;
    }

    @Override
    public String describe() {
        return "a file";
    }
}
