package mpi;

import java.util.ArrayList;
import java.util.List;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Operation;
import org.jspecify.annotations.Nullable;

/**
 * A non-blocking operation. Its buffer belongs to MPI until a wait or a test has found it complete; the request is then
 * null, or if it is persistent, inactive. The static methods skip such requests, and null elements.
 */
public class Request implements Freeable {
    /** Null once the request is. */
    private @Nullable Comm comm;

    /** Null while the request is inactive. */
    private @Nullable Operation operation;

    Request(@Nullable Comm comm, @Nullable Operation operation) {
        this.comm = comm;
        this.operation = operation;
    }

    /** Lets the operation finish unobserved. Does nothing to a request that has been completed. */
    @Override
    public void free() throws MPIException {
        comm = null;
        operation = null;
    }

    /** Withdraws a send or a receive unless it has been matched. It must still be completed, and its status tells. */
    public final void cancel() throws MPIException {
        Comm owner = owner();
        if (operation != null) {
            owner.engine().cancel(operation);
        }
    }

    /** Returns whether this request has been completed or freed. */
    public final boolean isNull() {
        return comm == null;
    }

    /** Waits for completion. */
    public final void waitFor() throws MPIException {
        awaitDone();
        retire();
    }

    /** Waits for completion. */
    public final Status waitStatus() throws MPIException {
        awaitDone();
        return new Status(retire(), 0);
    }

    /** Completes the request if it can, and returns whether it did. */
    public final boolean test() throws MPIException {
        return testStatus() != null;
    }

    /** Completes the request if it can, or else returns null. */
    public final @Nullable Status testStatus() throws MPIException {
        return pollDone() ? new Status(retire(), 0) : null;
    }

    /** Like {@link #testStatus}, but the request stays active. */
    public final @Nullable Status getStatus() throws MPIException {
        return pollDone() ? new Status(operation == null ? Operation.DONE : operation, 0) : null;
    }

    /** Completes one request and returns its index, or {@link MPI#UNDEFINED} if none is active. */
    public static int waitAny(@Nullable Request[] requests) throws MPIException {
        return waitAnyStatus(requests).getIndex();
    }

    /** Like {@link #waitAny}, with the index in the status. */
    public static Status waitAnyStatus(@Nullable Request[] requests) throws MPIException {
        Status[] done = completeSome(requests, true, 1);
        return done == null ? new Status(Operation.DONE, MPI.UNDEFINED) : done[0];
    }

    /** Completes one request if it can, and returns its index, or else {@link MPI#UNDEFINED}. */
    public static int testAny(@Nullable Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.getIndex();
    }

    /** Like {@link #waitAnyStatus}, but returns null instead of waiting. */
    public static @Nullable Status testAnyStatus(@Nullable Request[] requests) throws MPIException {
        Status[] done = completeSome(requests, false, 1);
        if (done == null) {
            return new Status(Operation.DONE, MPI.UNDEFINED);
        }
        return done.length == 0 ? null : done[0];
    }

    /** Completes every request. If one has failed, those after it stay active. */
    public static void waitAll(@Nullable Request[] requests) throws MPIException {
        for (Request request : requests) {
            if (request != null) {
                request.waitFor();
            }
        }
    }

    /** Like {@link #waitAll}, with a status for each. */
    public static Status[] waitAllStatus(@Nullable Request[] requests) throws MPIException {
        Status[] statuses = new Status[requests.length];
        for (int i = 0; i < requests.length; i++) {
            Request request = requests[i] == null ? MPI.REQUEST_NULL : requests[i];
            request.awaitDone();
            statuses[i] = new Status(request.retire(), i);
        }
        return statuses;
    }

    /** Completes every request if it can, or else none, and returns which. */
    public static boolean testAll(@Nullable Request[] requests) throws MPIException {
        return testAllStatus(requests) != null;
    }

    /** Like {@link #waitAllStatus}, but returns null instead of waiting. */
    public static Status @Nullable [] testAllStatus(@Nullable Request[] requests) throws MPIException {
        for (Request request : requests) {
            if (request != null && !request.pollDone()) {
                return null;
            }
        }
        return waitAllStatus(requests);
    }

    /** Completes at least one request, and returns the indices of all that it could; or null if none is active. */
    public static int @Nullable [] waitSome(@Nullable Request[] requests) throws MPIException {
        return indices(waitSomeStatus(requests));
    }

    /** Like {@link #waitSome}, with the indices in the statuses. */
    public static Status @Nullable [] waitSomeStatus(@Nullable Request[] requests) throws MPIException {
        return completeSome(requests, true, requests.length);
    }

    /** Like {@link #waitSome}, but returns an empty array instead of waiting. */
    public static int @Nullable [] testSome(@Nullable Request[] requests) throws MPIException {
        return indices(testSomeStatus(requests));
    }

    /** Like {@link #testSome}, with the indices in the statuses. */
    public static Status @Nullable [] testSomeStatus(@Nullable Request[] requests) throws MPIException {
        return completeSome(requests, false, requests.length);
    }

    final Comm owner() {
        if (comm == null) {
            throw MPI.error(MPI.ERR_REQUEST, "the request is null: it has been completed or freed");
        }
        return comm;
    }

    final boolean isActive() {
        return operation != null;
    }

    final void activate(Operation started) {
        operation = started;
    }

    private void awaitDone() {
        if (operation != null) {
            owner().engine().await(operation);
        }
    }

    private boolean pollDone() {
        if (operation == null) {
            return true;
        }
        boolean done = owner().engine().test(operation);
        if (done) {
            operation.collect();
        }
        return done;
    }

    /** Takes the operation, which is done, and raises its failure if it has one. */
    private Operation retire() {
        Operation done = operation;
        if (done == null) {
            return Operation.DONE;
        }
        Comm owner = owner();
        operation = null;
        comm = this instanceof Prequest ? owner : null;
        done.collect();
        owner.check(done.failure());
        return done;
    }

    /** Returns null if no request is active. */
    private static Status @Nullable [] completeSome(@Nullable Request[] requests, boolean wait, int limit) {
        List<Operation> active = new ArrayList<>();
        Engine engine = null;
        for (Request request : requests) {
            if (request != null && request.operation != null) {
                active.add(request.operation);
                engine = request.owner().engine();
            }
        }
        if (engine == null) {
            return null;
        }
        if (!engine.awaitAny(active, wait)) {
            return new Status[0];
        }
        List<Status> done = new ArrayList<>();
        for (int i = 0; i < requests.length && done.size() < limit; i++) {
            Request request = requests[i];
            if (request != null && request.operation != null && engine.isDone(request.operation)) {
                // A failure is raised alone, so that no other request's status is lost with the exception.
                if (done.isEmpty() || request.operation.failure() == null) {
                    done.add(new Status(request.retire(), i));
                }
            }
        }
        return done.toArray(new Status[0]);
    }

    private static int @Nullable [] indices(Status @Nullable [] statuses) {
        if (statuses == null) {
            return null;
        }
        int[] indices = new int[statuses.length];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = statuses[i].getIndex();
        }
        return indices;
    }
}
