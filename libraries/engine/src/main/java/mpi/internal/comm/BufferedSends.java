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

    /** For all the copies of {@link #sendIfRoom}. */
    private static final int SPARE_BYTES = 16 << 20;

    /** @param spare whether it counts against the spare room, and not against what is attached */
    private record Copy(Operation send, long cost, boolean spare) {}

    private final Engine engine;
    private final List<Copy> underWay = new ArrayList<>();
    private @Nullable Object attached;
    private long attachedBytes;
    private long used;
    private long spareUsed;

    BufferedSends(Engine engine) {
        this.engine = engine;
    }

    public synchronized boolean isAttached() {
        return attached != null;
    }

    public synchronized void attach(Object buffer, long bytes) {
        attached = buffer;
        attachedBytes = bytes;
    }

    /** Waits until the sends have gone, and returns what was attached. */
    public @Nullable Object detach() {
        List<Copy> copies;
        Object array;
        synchronized (this) {
            copies = underWay.stream().filter(copy -> !copy.spare).toList();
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
        start(new Copy(engine.send(context, target, tag, data.copy(), false), cost, false));
    }

    /** Sends a copy with no buffer attached, unless too many such are under way. Returns whether it has. */
    public synchronized boolean sendIfRoom(Context context, int target, int tag, Region data) {
        if (spareUsed + data.size() > SPARE_BYTES) {
            FailedCall.throwIf(reclaim());
        }
        boolean hasRoom = spareUsed + data.size() <= SPARE_BYTES;
        if (hasRoom) {
            start(new Copy(engine.send(context, target, tag, data.copy(), false), data.size(), true));
        }
        return hasRoom;
    }

    private void start(Copy copy) {
        if (!copy.send.equals(Operation.DONE)) {
            underWay.add(copy);
            charge(copy, copy.cost);
            engine.goOnInBackground();
        }
    }

    private void charge(Copy copy, long bytes) {
        if (copy.spare) {
            spareUsed += bytes;
        } else {
            used += bytes;
        }
    }

    /** Forgets the sends that are done, and returns the first failure among them. */
    synchronized @Nullable Failure reclaim() {
        Failure first = null;
        List<Copy> all = List.copyOf(underWay);
        underWay.clear();
        for (Copy copy : all) {
            if (engine.isDone(copy.send())) {
                charge(copy, -copy.cost());
                first = first != null ? first : copy.send().failure();
            } else {
                underWay.add(copy);
            }
        }
        return first;
    }
}
