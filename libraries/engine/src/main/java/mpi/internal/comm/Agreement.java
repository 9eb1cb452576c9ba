package mpi.internal.comm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import mpi.internal.Failure;
import mpi.internal.connect.PeerRegistry;
import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Receive;

/**
 * The living members of a communicator agree on a flag and on who has died, whoever dies meanwhile. It works on a
 * revoked communicator too.
 *
 * <p>The lowest living rank collects the flags, and has jrun record its decision before it tells anyone. So if it
 * dies, either all find that record, or nobody has heard a decision and the next rank begins again. jrun takes no
 * record from a rank whose death it has announced, which is why the others wait for that announcement.
 */
public final class Agreement {
    private static final long ANNOUNCEMENT_NANOS = 120_000_000_000L;
    private static final long POLL_NANOS = 2_000_000;

    private final Engine engine;
    private final PeerRegistry registry;
    private final Context context;
    private final int round;

    /**
     * What was agreed.
     *
     * @param flag the bitwise AND of the living ranks' flags
     * @param survivors the communicator without the dead
     */
    public record Decision(int flag, Context survivors) {}

    private Agreement(Engine engine, PeerRegistry registry, Context whole) {
        this.engine = engine;
        this.registry = registry;
        long id = ~whole.id();
        for (int member : whole.members()) {
            id = Context.mix(id, member);
        }
        this.context = whole.withId(id);
        this.round = whole.nextAgreement();
        context.rename("an agreement");
    }

    public static Decision reach(MpiSession session, Context of, int flag) {
        Agreement agreement = new Agreement(session.engine, session.registry, of.whole());
        long[] decision = agreement.decide(flag);
        int[] dead =
                Arrays.stream(decision).skip(1).mapToInt(member -> (int) member).toArray();
        int[] local = Groups.difference(of.localMembers(), dead);
        int[] remote = Groups.difference(of.members(), dead);
        int rank = Groups.rankOf(local, session.registry.self());
        if (rank == Context.UNDEFINED || remote.length == 0) {
            throw Failure.Kind.PEER_FAILED.because(
                    remote.length == 0 ? "the whole remote group has died" : "the others cannot reach this rank");
        }
        long id = Context.mix(agreement.context.id(), agreement.round);
        return new Decision(
                (int) decision[0],
                of.isInter() ? Context.between(id, local, rank, remote) : new Context(id, local, rank));
    }

    /** Returns the flag, and then the dead. */
    private long[] decide(int flag) {
        for (int leader = 0; ; leader++) {
            if (leader != context.rank() && isGone(leader)) {
                continue;
            }
            byte[] recorded = leader == 0 ? null : registry.lookUp(recordName(round));
            if (recorded != null) {
                return Region.wrap(recorded).toLongs();
            }
            if (leader == context.rank()) {
                return lead(flag);
            }
            engine.await(engine.send(context, leader, round, Region.wrap(new long[] {flag}), false));
            Receive answer = engine.receiveWhole(context, leader, round);
            engine.await(answer);
            Failure failure = answer.failure();
            if (failure == null) {
                return answer.data().toLongs();
            }
            awaitAnnouncement(leader, failure);
        }
    }

    private long[] lead(int ownFlag) {
        long flag = ownFlag;
        LongStream.Builder dead = LongStream.builder();
        List<Integer> living = new ArrayList<>();
        for (int rank = 0; rank < context.size(); rank++) {
            long[] theirs = {-1};
            if (rank < context.rank() || (rank > context.rank() && !receive(rank, theirs))) {
                dead.add(context.members()[rank]);
            } else if (rank != context.rank()) {
                living.add(rank);
            }
            flag &= theirs[0];
        }
        long[] decision = LongStream.concat(LongStream.of(flag), dead.build()).toArray();
        registry.publish(recordName(round), Region.wrap(decision).toBytes(), true);
        living.stream()
                .map(rank -> engine.send(context, rank, round, Region.wrap(decision), false))
                .toList()
                .forEach(engine::await);
        // All who live have been through the round before.
        registry.unpublish(recordName(round - 1));
        return decision;
    }

    private boolean receive(int rank, long[] flag) {
        Receive receive = engine.receive(context, rank, round, Region.wrap(flag));
        engine.await(receive);
        return receive.failure() == null;
    }

    private void awaitAnnouncement(int rank, Failure failure) {
        for (long waited = 0; !isGone(rank); waited += POLL_NANOS) {
            if (waited > ANNOUNCEMENT_NANOS || failure.kind() == Failure.Kind.OTHER) {
                throw Failure.Kind.OTHER.because("no agreement can be reached: " + failure.message());
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private boolean isGone(int rank) {
        int process = context.members()[rank];
        return registry.failed().contains(process) || registry.hasFinalized(process);
    }

    private String recordName(int ofRound) {
        return "jrun.mpi.agreement." + context.id() + "." + ofRound;
    }
}
