package mpi.internal.comm;

import java.util.ArrayList;
import java.util.List;
import mpi.internal.FailedCall;
import mpi.internal.Failure;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Operation;
import org.jspecify.annotations.Nullable;

/** Sends in buffered mode. The attached array sets the budget; the copies themselves are on the heap. */
public final class BufferedSends {
    /** What a send needs of the attached array beyond its data. */
    public static final int OVERHEAD_BYTES = 128;

    /** Open MPI sends this much with no array attached, since it needs no copy. */
    private static final int SHORT_BYTES = 4 << 10;

    private static final int UNATTACHED_BYTES = 1 << 20;

    private record Copy(Operation send, long cost) {}

    private final Engine engine;
    private final List<Copy> underWay = new ArrayList<>();
    private @Nullable Object attached;
    private long attachedBytes;
    private long used;

    BufferedSends(Engine engine) {
        this.engine = engine;
    }

    public synchronized void attach(Object buffer, long bytes) {
        if (attached != null) {
            throw Failure.Kind.BUFFER.because("a buffer is attached already");
        }
        attached = buffer;
        attachedBytes = bytes;
    }

    /** Waits until the sends have gone, and returns what was attached. */
    public @Nullable Object detach() {
        List<Copy> copies;
        Object array;
        synchronized (this) {
            copies = List.copyOf(underWay);
            array = attached;
            attached = null;
        }
        for (Copy copy : copies) {
            engine.await(copy.send());
        }
        FailedCall.throwIf(reclaim());
        return array;
    }

    public synchronized void send(Context context, int target, int tag, Region data) {
        if (target == Context.PROC_NULL) {
            return;
        }
        long cost = data.size() + OVERHEAD_BYTES;
        long budget = attached != null ? attachedBytes : data.size() <= SHORT_BYTES ? UNATTACHED_BYTES : 0;
        if (used + cost > budget) {
            for (Copy copy : underWay) {
                engine.test(copy.send());
            }
            FailedCall.throwIf(reclaim());
        }
        if (used + cost > budget) {
            throw Failure.Kind.BUFFER.because("a buffered send needs " + cost + " bytes, and "
                    + Math.max(0, budget - used) + " of " + budget + " are free. Attach a larger buffer");
        }
        Operation send = engine.send(context, target, tag, data.copy(), false);
        if (!send.equals(Operation.DONE)) {
            underWay.add(new Copy(send, cost));
            used += cost;
            engine.goOnInBackground();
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
