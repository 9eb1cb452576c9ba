package mpi.internal.comm;

import java.util.Arrays;
import java.util.Objects;
import mpi.internal.collective.Collectives;
import mpi.internal.collective.Gather;
import mpi.internal.collective.Immediate;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import org.jspecify.annotations.Nullable;

/**
 * Makes communicators of the members of another. Each call is collective, and gives null to a rank that it leaves out.
 */
public final class Contexts {
    private Contexts() {}

    public static Context duplicate(Immediate parent) {
        return parent.context().withId(nextId(parent, "dup"));
    }

    /** Makes one of these members. The call's name is for the user. */
    public static @Nullable Context of(Immediate parent, String call, int[] members) {
        Context whole = parent.context().whole();
        long id = nextId(parent, call);
        int rank = Groups.rankOf(members, whole.members()[whole.rank()]);
        return rank == Context.UNDEFINED ? null : new Context(id, members, rank);
    }

    /** The ranks that give one colour come together, in the order of their keys and then of their ranks. */
    public static @Nullable Context split(Immediate parent, long colour, int key) {
        int[] members = withColour(parent, "split", colour, key);
        return of(parent, "split", colour == Context.UNDEFINED ? new int[0] : members);
    }

    /** Both groups of an intercommunicator; the one that says {@code high} comes second. */
    public static Context merge(Immediate inter, boolean high) {
        return Objects.requireNonNull(of(inter, "merge", withColour(inter, "merge", 0, high ? 1 : 0)));
    }

    private static int[] withColour(Immediate parent, String call, long colour, int key) {
        Context whole = parent.context().whole();
        // A rank's key and number, as one long, sort in the order wanted.
        Region own = Region.wrap(new long[] {colour, (long) key << Integer.SIZE | whole.rank()});
        long[] all = new long[2 * whole.size()];
        Region[] blocks = new Region[whole.size()];
        Arrays.setAll(blocks, rank -> Region.wrap(all).slice(rank * own.size(), own.size()));
        parent.run(exchange -> {
            Collectives.other(exchange, call);
            Gather.allGather(exchange, own, blocks);
        });
        long[] order = new long[whole.size()];
        int count = 0;
        for (int i = 0; i < all.length; i += 2) {
            if (all[i] == colour) {
                order[count++] = all[i + 1];
            }
        }
        Arrays.sort(order, 0, count);
        int[] members = new int[count];
        Arrays.setAll(members, rank -> whole.members()[(int) order[rank]]);
        return members;
    }

    private static long nextId(Immediate parent, String call) {
        Collectives.announce(parent, call);
        return parent.context().nextChildId();
    }
}
