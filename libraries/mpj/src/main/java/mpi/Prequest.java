package mpi;

/** A persistent request: a send or a receive that can be started again each time it has been completed. */
public class Prequest extends Request {
    private final Transfer transfer;

    Prequest(Transfer transfer) {
        super(null);
        this.transfer = transfer;
    }

    /** Starts the operation, on what is in its buffer now. */
    public void Start() throws MPIException {
        if (active != null) {
            throw new MPIException("the request is still active: wait for it before starting it again");
        }
        active = transfer.startDetached();
    }

    /** Starts each request, in order. */
    public static void Startall(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.Start();
        }
    }
}
