package mpi;

import java.util.ArrayList;
import java.util.List;
import mpi.internal.Failure;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Operation;
import org.jspecify.annotations.Nullable;

/** Sends in buffered mode. The attached array sets the budget; the copies themselves are on the heap. */
final class BufferedSends {
    private record Copy(Operation send, long cost) {}

    private final Engine engine;
    private final List<Copy> underWay = new ArrayList<>();
    private byte @Nullable [] attached;
    private long used;

    BufferedSends(Engine engine) {
        this.engine = engine;
    }

    /** Returns false if an array is attached already. */
    synchronized boolean attach(byte[] array) {
        if (attached != null) {
            return false;
        }
        attached = array;
        return true;
    }

    byte @Nullable [] detach(Comm errors) {
        List<Copy> copies;
        byte[] array;
        synchronized (this) {
            copies = List.copyOf(underWay);
            array = attached;
            attached = null;
        }
        for (Copy copy : copies) {
            engine.await(copy.send());
        }
        errors.check(reclaim());
        return array;
    }

    synchronized void send(Comm comm, Context context, int target, int tag, Region data) {
        if (target == MPI.PROC_NULL) {
            return;
        }
        long cost = data.size() + MPI.BSEND_OVERHEAD;
        long budget = attached == null ? 0 : attached.length;
        if (used + cost > budget) {
            for (Copy copy : underWay) {
                engine.test(copy.send());
            }
            comm.check(reclaim());
        }
        if (used + cost > budget) {
            throw comm.error(
                    MPI.ERR_BUFFER,
                    "a buffered send needs " + cost + " bytes, and " + Math.max(0, budget - used) + " of " + budget
                            + " are free. Give MPI.attachBuffer a larger array");
        }
        Region copy = Region.allocate(data.size());
        data.copyTo(copy);
        Operation send = engine.send(context, target, tag, copy, false);
        if (!send.equals(Operation.DONE)) {
            underWay.add(new Copy(send, cost));
            used += cost;
        }
    }

    /** Forgets the sends that are done, and returns the first failure among them. */
    synchronized @Nullable Failure reclaim() {
        Failure first = null;
        List<Copy> all = List.copyOf(underWay);
        underWay.clear();
        for (Copy copy : all) {
            if (engine.isDone(copy.send())) {
                used -= copy.cost();
                first = first != null ? first : copy.send().failure();
            } else {
                underWay.add(copy);
            }
        }
        return first;
    }
}
