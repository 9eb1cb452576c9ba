package jrun.daemon.wireup;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import jrun.daemon.ExitStatus;
import jrun.daemon.message.JobChannel;
import jrun.daemon.message.JobReport;
import jrun.daemon.message.PeerMessage;
import jrun.daemon.message.RankExit;
import jrun.daemon.message.RankStatus;
import jrun.rml.EventLoop.Timer;

/**
 * One node's share of a job's store, fence and messages, whichever front end its ranks speak. A rank joins at most
 * once. It departs when its front end says so or, if it never joined, when it ends; from then on no fence can complete.
 */
public final class WireUp {
    public static final String OVER_LIMIT = "the ranks have put more than " + (Store.MAX_BYTES >> 20)
            + " MiB of keys and values, which is the limit for a job; send bulk data as messages or through files";

    /** The owner of keys that are no single rank's. */
    public static final int JOB = -1;

    private final JobChannel channel;
    private final IntConsumer departures;
    private final int localSize;
    private final Store store = new Store();
    private final Map<Integer, Member> members = new HashMap<>();
    private final Map<Integer, List<PeerMessage.Packet>> heldForJoin = new HashMap<>();
    private final Map<Integer, Waiter> inFence = new LinkedHashMap<>();
    private final BitSet departed = new BitSet();
    private final MpiPrograms programs;
    private final NativeRanks natives;
    private final MpiFailures failures;
    private int firstDeparted = -1;
    private int fence;
    private Timer stall = Timer.NONE;
    private boolean stopping;

    /** @param departures hears of each of this node's ranks, once, after the last thing that it sent */
    public WireUp(JobChannel channel, IntConsumer departures) {
        this.channel = channel;
        this.departures = departures;
        this.localSize = channel.ranks().length;
        this.failures = new MpiFailures(channel);
        this.programs = new MpiPrograms(channel, failures);
        this.natives = new NativeRanks(channel, this, programs);
    }

    /** Where the front ends for native MPI libraries say how far each rank has got. */
    public NativeRanks natives() {
        return natives;
    }

    public MpiFailures failures() {
        return failures;
    }

    MpiPrograms programs() {
        return programs;
    }

    /** Why {@code rank} may not join, if it may not. */
    public Optional<String> objectionTo(int rank) {
        if (rank < 0 || rank >= channel.size() || channel.hostOf(rank) != channel.host()) {
            return Optional.of("rank " + rank + " does not run on this host");
        } else if (departed.get(rank)) {
            return Optional.of("rank " + rank + " has left the job, and a rank can join only once");
        } else if (members.containsKey(rank)) {
            return Optional.of("another process has already joined as rank " + rank);
        }
        return Optional.empty();
    }

    /** Admits a rank to which there is no objection, and tells it what it has missed. */
    public void join(int rank, Member member) {
        members.put(rank, member);
        for (PeerMessage.Packet packet : heldForJoin.getOrDefault(rank, List.of())) {
            member.onPacket(packet.source(), packet.data());
        }
        heldForJoin.remove(rank);
        if (!departed.isEmpty()) {
            member.onDeparted(departed.stream().toArray());
        }
    }

    public void put(int owner, String key, byte[] value) {
        if (!store.isOverLimit()) {
            store.put(owner, key, value);
            reportIfOverLimit();
        }
    }

    /** What the last fence published, or what {@code asker} itself has put since. */
    public Optional<byte[]> get(int asker, int owner, String key) {
        return store.get(owner, key, asker == owner);
    }

    public void enterFence(int rank, Waiter waiter) {
        if (firstDeparted >= 0) {
            failUnlessStopping(waiter);
        } else if (inFence.putIfAbsent(rank, waiter) != null) {
            waiter.onFailed("rank " + rank + " is in a fence already");
        } else {
            if (inFence.size() == 1) {
                watchForStall();
            }
            if (inFence.size() == localSize && !store.isOverLimit()) {
                channel.contributeToFence(fence, store.takeOutgoing());
            }
        }
    }

    public void send(int source, int target, byte[] data) {
        PeerMessage.Packet packet = new PeerMessage.Packet(channel.job(), source, target, data);
        if (channel.hostOf(target) == channel.host()) {
            onPeerMessage(packet);
        } else {
            channel.sendToHostOf(target, packet);
        }
    }

    public void abort(int rank, int status, String reason) {
        channel.report(new JobReport.Aborted(channel.job(), rank, status, reason));
    }

    /** The other ranks of this node hear of it from the launcher, like everyone else, so all learn in one order. */
    public void leave(int rank) {
        members.remove(rank);
        heldForJoin.remove(rank);
        if (!departed.get(rank)) {
            departed.set(rank);
            departures.accept(rank);
        }
    }

    /** Returns the exit as it should be reported. */
    public RankExit onEnded(RankExit exit) {
        // What a member sent last may still be in its socket, so its front end says when it has left.
        if (!members.containsKey(exit.rank())) {
            leave(exit.rank());
        }
        return stopping ? exit : programs.judge(exit);
    }

    public void onRelease(byte[] entries) {
        store.publish(entries);
        fence++;
        if (!reportIfOverLimit()) {
            takeWaiters().forEach(Waiter::onReleased);
        }
    }

    public void onFinalized(List<Integer> ranks) {
        if (!ranks.isEmpty()) {
            int[] news = toArray(ranks);
            for (Member member : List.copyOf(members.values())) {
                member.onFinalized(news);
            }
        }
    }

    public void onDeparted(List<Integer> ranks) {
        if (ranks.isEmpty()) {
            return;
        }
        int[] news = toArray(ranks);
        for (int rank : news) {
            departed.set(rank);
        }
        if (firstDeparted < 0) {
            firstDeparted = news[0];
        }
        if (!stopping) {
            takeWaiters().forEach(this::failUnlessStopping);
            List.copyOf(members.values()).forEach(member -> member.onDeparted(news));
        }
    }

    public void onPeerMessage(PeerMessage message) {
        if (message instanceof PeerMessage.Packet packet) {
            Member member = members.get(packet.target());
            if (member != null) {
                member.onPacket(packet.source(), packet.data());
            } else if (!departed.get(packet.target())) {
                heldForJoin
                        .computeIfAbsent(packet.target(), rank -> new ArrayList<>())
                        .add(packet);
            }
        } else {
            natives.onFetch(message);
        }
    }

    /** The ranks are being ended, and should not bury the cause under complaints about each other. */
    public void onStopping() {
        stopping = true;
        natives.onStopping();
        failures.onStopping();
        stall.cancel();
    }

    public void setSuspended(boolean suspended) {
        stall.cancel();
        natives.setSuspended(suspended);
        if (!suspended && !inFence.isEmpty()) {
            watchForStall();
        }
    }

    /** The state of a rank that has started and not ended. */
    public RankStatus.State stateOf(int rank) {
        if (departed.get(rank) && !programs.isRunning(rank)) {
            return RankStatus.State.FINALIZED;
        }
        return inFence.containsKey(rank) ? RankStatus.State.IN_FENCE : natives.stateOf(rank);
    }

    private static int[] toArray(List<Integer> ranks) {
        int[] array = new int[ranks.size()];
        for (int i = 0; i < array.length; i++) {
            array[i] = ranks.get(i);
        }
        return array;
    }

    private void watchForStall() {
        if (!stopping) {
            stall = channel.loop().schedule(channel.launch().stallNotice(), this::reportStall);
        }
    }

    void reportStall() {
        channel.report(new JobReport.Stalled(channel.job(), fence));
    }

    private List<Waiter> takeWaiters() {
        stall.cancel();
        List<Waiter> waiters = List.copyOf(inFence.values());
        inFence.clear();
        return waiters;
    }

    private void failUnlessStopping(Waiter waiter) {
        if (!stopping) {
            waiter.onFailed("the fence cannot complete: rank " + firstDeparted + " on "
                    + channel.hostNameOf(firstDeparted) + " has left the job");
        }
    }

    private boolean reportIfOverLimit() {
        if (store.isOverLimit()) {
            channel.report(new JobReport.Fault(channel.job(), ExitStatus.JRUN_FAILED, OVER_LIMIT));
        }
        return store.isOverLimit();
    }

    /** A rank that has joined, as its front end stands for it. */
    public interface Member {
        void onPacket(int source, byte[] data);

        /** Those ranks have called {@code MPI.Finalize}, which matters only to a member that uses it too. */
        default void onFinalized(int[] ranks) {}

        /** Comes after every packet from those ranks. */
        void onDeparted(int[] ranks);
    }

    /** A rank in a fence. It gets one of the two calls, unless the job is stopped first. */
    public interface Waiter {
        void onReleased();

        void onFailed(String reason);
    }
}
