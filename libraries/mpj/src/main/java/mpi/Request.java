package mpi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import mpi.internal.engine.Operation;
import org.jspecify.annotations.Nullable;

/** A non-blocking operation. The static methods skip requests that are complete, and null elements. */
public class Request {
    /** Null once it is complete. */
    Transfer.@Nullable Started active;

    Request(Transfer.@Nullable Started active) {
        this.active = active;
    }

    /** Waits for completion. If that has been found before, the status is empty. */
    public Status Wait() throws MPIException {
        Transfer.Started started = active;
        active = null;
        return started == null ? new Status() : started.await();
    }

    /** Completes the request if it can, or else returns null. */
    public @Nullable Status Test() throws MPIException {
        return isDone() ? Wait() : null;
    }

    /** Withdraws a send or a receive unless it has been matched. It must still be completed, and its status tells. */
    public void Cancel() throws MPIException {
        if (active != null) {
            MPI.engine().cancel(active.operation());
        }
    }

    /** Lets the operation finish unobserved. */
    public void Free() throws MPIException {
        active = null;
    }

    /** Returns whether the request has been completed or freed. */
    public boolean Is_null() {
        return active == null;
    }

    /** Completes one request. The status has its index, or {@link MPI#UNDEFINED} if none is active. */
    public static Status Waitany(@Nullable Request[] requests) throws MPIException {
        return Objects.requireNonNull(any(requests, true));
    }

    /** Like {@link #Waitany}, but returns null instead of waiting. */
    public static @Nullable Status Testany(@Nullable Request[] requests) throws MPIException {
        return any(requests, false);
    }

    /** Completes every request, and returns a status for each that is not null. */
    public static @Nullable Status[] Waitall(@Nullable Request[] requests) throws MPIException {
        @Nullable Status[] statuses = new Status[requests.length];
        for (int i = 0; i < requests.length; i++) {
            Request request = requests[i];
            statuses[i] = request == null ? null : request.completeAs(i);
        }
        return statuses;
    }

    /** Like {@link #Waitall}, but returns null instead of waiting. */
    public static @Nullable Status @Nullable [] Testall(@Nullable Request[] requests) throws MPIException {
        return Arrays.stream(requests).allMatch(request -> request == null || request.isDone())
                ? Waitall(requests)
                : null;
    }

    /** Completes at least one request, and returns the statuses of all that it could; or null if none is active. */
    public static Status @Nullable [] Waitsome(@Nullable Request[] requests) throws MPIException {
        return some(requests, true, requests.length);
    }

    /** Like {@link #Waitsome}, but returns an empty array instead of waiting. */
    public static Status @Nullable [] Testsome(@Nullable Request[] requests) throws MPIException {
        return some(requests, false, requests.length);
    }

    private boolean isDone() {
        return active == null || MPI.engine().test(active.operation());
    }

    private Status completeAs(int index) {
        Status status = Wait();
        status.index = index;
        return status;
    }

    private static @Nullable Status any(@Nullable Request[] requests, boolean wait) {
        Status[] done = some(requests, wait, 1);
        return done == null ? MPI.REQUEST_NULL.completeAs(MPI.UNDEFINED) : done.length == 0 ? null : done[0];
    }

    private static Status @Nullable [] some(@Nullable Request[] requests, boolean wait, int limit) {
        List<Operation> operations = new ArrayList<>();
        for (Request request : requests) {
            if (request != null && request.active != null) {
                operations.add(request.active.operation());
            }
        }
        if (operations.isEmpty()) {
            return null;
        }
        MPI.engine().awaitAny(operations, wait);
        List<Status> done = new ArrayList<>();
        for (int i = 0; i < requests.length && done.size() < limit; i++) {
            Request request = requests[i];
            if (request != null && request.active != null && MPI.engine().isDone(request.active.operation())) {
                done.add(request.completeAs(i));
            }
        }
        return done.toArray(new Status[0]);
    }
}
