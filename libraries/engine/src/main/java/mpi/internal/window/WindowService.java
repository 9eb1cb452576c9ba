package mpi.internal.window;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import mpi.internal.FailedCall;
import mpi.internal.Failure;
import mpi.internal.data.Reduction;
import mpi.internal.data.Region;
import mpi.internal.engine.CompoundOperation;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Receive;
import org.jspecify.annotations.Nullable;

/**
 * Applies the accesses to one rank's part of a window, and keeps its lock. It takes one at a time, which makes each
 * atomic and keeps each origin's in order.
 */
final class WindowService extends CompoundOperation {
    // The tags of a window's messages.
    static final int REQUEST = 0;
    static final int DATA = 1;
    static final int FETCHED = 2;
    static final int FLUSHED = 3;
    static final int GRANTED = 4;
    static final int POSTED = 5;
    static final int COMPLETED = 6;

    /** By tag. */
    static final List<String> MEANINGS = List.of(
            "an access",
            "the data of an access",
            "the data of a get",
            "the end of an epoch",
            "a lock",
            "a post",
            "a complete");

    private final Engine engine;
    private final Context context;
    private final WindowMemory memory;
    private final Queue<Claim> claims = new ArrayDeque<>();
    private final Set<Integer> holders = new HashSet<>();

    /** By origin, what was wrong with an access since its last flush. */
    private final Map<Integer, String> complaints = new HashMap<>();

    private boolean heldExclusively;

    /** The next request or, while there is an access in hand, its data. */
    private Receive incoming;

    private @Nullable InHand inHand;

    private record Claim(int origin, boolean exclusive) {}

    /** @param target empty if the access is out of range */
    private record InHand(int origin, Access access, Region target) {}

    WindowService(Engine engine, Context context, WindowMemory memory) {
        this.engine = engine;
        this.context = context;
        this.memory = memory;
        this.incoming = engine.receiveWhole(context, Context.ANY_SOURCE, REQUEST);
    }

    @Override
    public String describe() {
        return "accesses to a window";
    }

    @Override
    public void abandon(Failure why) {
        engine.abandon(incoming, why);
        fail(why);
    }

    @Override
    protected boolean isService() {
        return true;
    }

    @Override
    protected boolean advance() {
        Failure originIsLost = inHand == null || incoming.isDone() ? null : incoming.whyImpossible(false);
        if (originIsLost != null) {
            engine.abandon(incoming, originIsLost);
        } else if (!incoming.isDone()) {
            return false;
        }
        InHand served = inHand;
        inHand = null;
        if (served == null && incoming.failure() != null) {
            complete();
            return true;
        } else if (served == null) {
            onRequest(incoming.source(), Access.decode(incoming.data().toLongs()));
        } else if (served.access.kind() != Access.Kind.PUT && incoming.failure() == null) {
            apply(served, incoming.data());
        }
        if (inHand == null) {
            incoming = engine.receiveWhole(context, Context.ANY_SOURCE, REQUEST);
        }
        return true;
    }

    private void onRequest(int origin, Access access) {
        switch (access.kind()) {
            case GET -> reply(origin, FETCHED, regionOf(origin, access));
            case FETCH -> reply(origin, FETCHED, regionOf(origin, access).copy());
            case PUT -> {
                inHand = new InHand(origin, access, regionOf(origin, access));
                incoming = engine.receive(context, origin, DATA, inHand.target);
            }
            case ACCUMULATE, FETCH_AND_PUT, FETCH_AND_ACCUMULATE, COMPARE_AND_SWAP -> {
                inHand = new InHand(origin, access, regionOf(origin, access));
                incoming = engine.receiveWhole(context, origin, DATA);
            }
            case LOCK_SHARED, LOCK_EXCLUSIVE -> {
                claims.add(new Claim(origin, access.kind() == Access.Kind.LOCK_EXCLUSIVE));
                grantLocks();
            }
            case UNLOCK -> {
                holders.remove(origin);
                grantLocks();
                flush(origin);
            }
            case FLUSH -> flush(origin);
        }
    }

    private void apply(InHand served, Region data) {
        Region target = served.target;
        Region operand = data.slice(0, target.size());
        Region before = served.access.kind().fetches() ? target.copy() : Region.EMPTY;
        Reduction reduction = served.access.reduction();
        if (reduction != null) {
            reduction.apply(operand, target, target);
        } else if (served.access.kind() != Access.Kind.COMPARE_AND_SWAP
                || Arrays.equals(
                        before.toBytes(),
                        data.slice(target.size(), target.size()).toBytes())) {
            operand.copyTo(target);
        }
        if (served.access.kind().fetches()) {
            reply(served.origin, FETCHED, before);
        }
    }

    private Region regionOf(int origin, Access access) {
        try {
            return memory.regionOf(access);
        } catch (FailedCall e) {
            complaints.putIfAbsent(origin, e.failure().message());
            return Region.EMPTY;
        }
    }

    private void grantLocks() {
        while (!claims.isEmpty() && (holders.isEmpty() || !(heldExclusively || claims.element().exclusive))) {
            Claim claim = claims.remove();
            holders.add(claim.origin);
            heldExclusively = claim.exclusive;
            reply(claim.origin, GRANTED, Region.EMPTY);
        }
    }

    private void flush(int origin) {
        String complaint = complaints.remove(origin);
        reply(origin, FLUSHED, complaint == null ? Region.EMPTY : Region.wrap(complaint.getBytes(UTF_8)));
    }

    private void reply(int origin, int tag, Region data) {
        engine.send(context, origin, tag, data, false);
    }
}
