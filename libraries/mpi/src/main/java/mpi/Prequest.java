package mpi;

/** A persistent request: a send or a receive that can be started again each time it has been completed. */
public final class Prequest extends Request {
    private final Transfer transfer;

    Prequest(Transfer transfer) {
        super(transfer.comm(), null);
        this.transfer = transfer;
    }

    /** Starts the operation, on what is in its buffer now. */
    public void start() throws MPIException {
        Comm owner = owner();
        if (isActive()) {
            throw owner.error(MPI.ERR_REQUEST, "the request is still active: wait for it before starting it again");
        }
        activate(transfer.startDetached());
    }

    /** Starts each request, in order. */
    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.start();
        }
    }
}
