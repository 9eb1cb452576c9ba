package jrun.daemon.wireup;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import jrun.os.ExitStatus;
import jrun.protocol.FenceId;
import jrun.protocol.FenceOrder;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.protocol.PeerMessage;
import jrun.protocol.ProcessId;
import jrun.protocol.RankExit;
import jrun.protocol.RankStatus;
import jrun.protocol.spec.Stream;
import jrun.rml.EventLoop.Timer;

/**
 * One node's share of a job's store, fence and messages, whichever front end its ranks speak. A rank joins at most
 * once. It departs when its front end says so or, if it never joined, when it ends; from then on no fence that has it
 * can complete, unless the launcher declares it dead. The job's own fences then do without it.
 */
public final class WireUp {
    public static final byte[] NO_ATTACHMENT = {};

    private final JobChannel channel;
    private final IntConsumer departures;
    private final Output output;
    private final NodeFences fences;
    private final Fence wholeJob;
    private final Store store = new Store();
    private final Map<Integer, Member> members = new HashMap<>();
    private final Map<Integer, List<PeerMessage.Packet>> heldForJoin = new HashMap<>();
    private final Map<Fence, Map<Integer, Waiter>> inFence = new LinkedHashMap<>();
    private final BitSet departed = new BitSet();
    private final BitSet dead = new BitSet();
    private final MpiPrograms programs;
    private final NativeRanks natives;
    private final MpiFailures failures;
    private final Requests requests;
    private final OtherJobsNews otherJobs;
    private final MpiWaits waits;

    private Timer stall = Timer.NONE;
    private boolean followsDepartures;
    private boolean stopping;

    /** @param departures hears of each of this node's ranks, once, after the last thing that it sent */
    public WireUp(JobChannel channel, NodeFences fences, IntConsumer departures, Output output) {
        this.output = output;
        this.channel = channel;
        this.departures = departures;
        this.fences = fences;
        this.wholeJob = fences.onJobStarted(channel);
        this.requests = new Requests(channel);
        this.otherJobs = new OtherJobsNews(channel.launch());
        this.waits = new MpiWaits(channel);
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

    public Requests requests() {
        return requests;
    }

    public OtherJobsNews otherJobs() {
        return otherJobs;
    }

    public MpiWaits waits() {
        return waits;
    }

    public Output output() {
        return output;
    }

    MpiPrograms programs() {
        return programs;
    }

    /** Why {@code rank} may not join, if it may not. */
    public Optional<String> refusalOf(int rank) {
        if (!channel.isLocal(rank)) {
            return Optional.of("rank " + rank + " does not run on this host");
        } else if (departed.get(rank)) {
            return Optional.of("rank " + rank + " has left the job, and a rank can join only once");
        } else if (members.containsKey(rank)) {
            return Optional.of("another process has already joined as rank " + rank);
        }
        return Optional.empty();
    }

    /** Admits a rank that may join, and tells it what it has missed. */
    public void join(int rank, Member member) {
        followDepartures();
        members.put(rank, member);
        for (PeerMessage.Packet packet : heldForJoin.getOrDefault(rank, List.of())) {
            member.onPacket(packet.source(), packet.data());
        }
        heldForJoin.remove(rank);
        if (!departed.isEmpty()) {
            member.onDeparted(departed.stream().toArray());
        }
    }

    public void put(int rank, String key, byte[] value) {
        if (!store.isOverLimit()) {
            store.put(channel.process(rank), key, value);
            reportIfOverLimit();
        }
    }

    /** What the last fence with its owner published, or what {@code rank} itself has put since. */
    public Optional<byte[]> get(int rank, ProcessId owner, String key) {
        return store.get(owner, key, owner.job() == channel.job() && owner.rank() == rank);
    }

    /** For a key that is no single rank's. Any fence with a member on this node publishes it. */
    public void putForJob(String key, byte[] value) {
        put(Store.WHOLE_JOB, key, value);
    }

    public Optional<byte[]> getForJob(String key) {
        return get(Store.WHOLE_JOB, channel.process(Store.WHOLE_JOB), key);
    }

    /** Has the rank wait for all of its job. */
    public void enterFence(int rank, Waiter waiter) {
        enter(rank, wholeJob, NO_ATTACHMENT, waiter);
    }

    /**
     * Has the rank wait for these processes, of any jobs, among which it must be itself.
     *
     * @param attachment for all members to get with their release, unless it is empty; no store keeps it
     */
    public void enterFence(int rank, FenceId fence, byte[] attachment, Waiter waiter) {
        if (fence.members().ranksOf(channel.job()).get(rank)) {
            enter(rank, fences.open(fence, channel), attachment, waiter);
        } else {
            waiter.onFailed("rank " + rank + " is not among the processes of its fence");
        }
    }

    public void send(int rank, ProcessId target, byte[] data) {
        PeerMessage.Packet packet = new PeerMessage.Packet(channel.process(rank), target, data);
        if (target.job() == channel.job() && channel.isLocal(target.rank())) {
            onPacket(packet);
        } else {
            channel.send(packet);
        }
    }

    public void abort(int rank, int status, String reason) {
        channel.report(new JobReport.Aborted(channel.job(), rank, status, reason));
    }

    /** The other ranks of this node hear of it from the launcher, like everyone else, so all learn in one order. */
    public void leave(int rank) {
        members.remove(rank);
        heldForJoin.remove(rank);
        requests.onLeft(rank);
        waits.onOver(rank);
        if (!departed.get(rank)) {
            departed.set(rank);
            reportIfDied(rank);
            departures.accept(rank);
        }
    }

    /** Returns the exit as it should be reported. */
    public RankExit onEnded(RankExit exit) {
        // What a member sent last may still be in its socket, so its front end says when it has left.
        Member member = members.get(exit.rank());
        if (member == null) {
            leave(exit.rank());
        } else if (channel.launch().ulfm()) {
            // The news of a death must not overtake those packets.
            member.readRest();
        }
        if (exit.failed() && programs.hasFinalized(exit.rank())) {
            channel.report(new JobReport.FailedAfterMpi(channel.job()));
        }
        RankExit checked = stopping ? exit : programs.checkFinalized(exit);
        if (checked.failed() && !departed.get(exit.rank())) {
            // A failure that reached the launcher ahead of the death would end the job.
            reportIfDied(exit.rank());
        }
        return checked;
    }

    public void onFinalized(List<Integer> ranks) {
        if (!ranks.isEmpty()) {
            int[] news = toArray(ranks);
            for (Member member : List.copyOf(members.values())) {
                member.onFinalized(news);
            }
        }
    }

    public void onDeparted(List<Integer> ranks, String why) {
        if (ranks.isEmpty()) {
            return;
        }
        int[] news = toArray(ranks);
        for (int rank : news) {
            departed.set(rank);
        }
        wholeJob.onBroken(why);
        if (!stopping) {
            List.copyOf(members.values()).forEach(member -> member.onDeparted(news));
        }
    }

    /** The job goes on without these ranks, of any node. */
    public void onDead(List<Integer> ranks) {
        for (int rank : ranks) {
            dead.set(rank);
            if (channel.isLocal(rank)
                    && !inFence.getOrDefault(wholeJob, Map.of()).containsKey(rank)) {
                wholeJob.enter(this, NO_ATTACHMENT);
            }
        }
        natives.onDead(ranks);
        List.copyOf(members.values()).forEach(member -> member.onDead(toArray(ranks)));
    }

    public boolean isDead(int rank) {
        return dead.get(rank);
    }

    public void onPeerMessage(PeerMessage message) {
        if (message instanceof PeerMessage.Packet packet) {
            onPacket(packet);
        } else if (message instanceof PeerMessage.Fetch fetch) {
            natives.toServer(server -> server.onFetch(fetch));
        } else if (message instanceof PeerMessage.Fetched answer) {
            natives.toServer(server -> server.onFetched(answer));
        } else {
            throw new IllegalArgumentException("no handler for " + message.getClass());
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
        waits.setSuspended(suspended);
        if (!suspended && !inFence.isEmpty()) {
            watchForStall();
        }
    }

    /** The state of a rank that has started and not ended. */
    public RankStatus.State stateOf(int rank) {
        if (departed.get(rank) && !programs.isRunning(rank)) {
            return RankStatus.State.FINALIZED;
        }
        return inFence.values().stream().anyMatch(waiters -> waiters.containsKey(rank))
                ? RankStatus.State.IN_FENCE
                : natives.stateOf(rank);
    }

    private static int[] toArray(List<Integer> ranks) {
        int[] array = new int[ranks.size()];
        for (int i = 0; i < array.length; i++) {
            array[i] = ranks.get(i);
        }
        return array;
    }

    private void followDepartures() {
        if (!followsDepartures) {
            followsDepartures = true;
            channel.report(new JobReport.DeparturesWanted(channel.job()));
        }
    }

    private void reportIfDied(int rank) {
        if (channel.launch().ulfm() && programs.isRunning(rank)) {
            channel.report(new JobReport.Died(channel.job(), rank));
        }
    }

    private void watchForStall() {
        if (!stopping) {
            stall = channel.loop().schedule(channel.launch().stallNotice(), this::reportStall);
        }
    }

    void reportStall() {
        // A front end that gathers the node's ranks first has not entered yet.
        for (Fence fence : inFence.isEmpty() ? Set.of(wholeJob) : inFence.keySet()) {
            channel.report(new JobReport.Stalled(channel.job(), fence.members(), fence.round()));
        }
    }

    Store store() {
        return store;
    }

    /** Writes this job's entries for a fence, of those that came after so many puts. */
    void export(Fence fence, long putsBefore, ByteArrayOutputStream to) {
        store.export(putsBefore, fence.members().ranksOf(channel.job()), fence.equals(wholeJob), to);
    }

    /** Takes the fence's ranks out of it, and returns what tells them so. */
    Runnable onRelease(Fence fence, int group, byte[] entries) {
        Release release = new Release(group, store.publish(entries));
        List<Waiter> released = reportIfOverLimit() ? List.of() : takeWaiters(fence);
        return () -> {
            if (fence.equals(wholeJob)) {
                enterForTheDead();
            }
            released.forEach(waiter -> waiter.onReleased(release));
        };
    }

    void onBroken(Fence fence, String reason) {
        if (!stopping) {
            takeWaiters(fence).forEach(waiter -> waiter.onFailed("the fence cannot complete: " + reason));
        }
    }

    /** They are in each fence from its start, so a node with no living rank holds none up. */
    private void enterForTheDead() {
        for (int rank = dead.nextSetBit(0); rank >= 0; rank = dead.nextSetBit(rank + 1)) {
            if (channel.isLocal(rank)) {
                wholeJob.enter(this, NO_ATTACHMENT);
            }
        }
    }

    private void enter(int rank, Fence fence, byte[] attachment, Waiter waiter) {
        if (dead.get(rank)) {
            return;
        }
        followDepartures();
        if (inFence.isEmpty()) {
            watchForStall();
        }
        if (inFence.computeIfAbsent(fence, first -> new LinkedHashMap<>()).putIfAbsent(rank, waiter) == null) {
            fence.enter(this, attachment);
        } else {
            waiter.onFailed("rank " + rank + " is in this fence already");
        }
    }

    private List<Waiter> takeWaiters(Fence fence) {
        List<Waiter> waiters = List.copyOf(inFence.getOrDefault(fence, Map.of()).values());
        inFence.remove(fence);
        stall.cancel();
        if (!inFence.isEmpty()) {
            watchForStall();
        }
        return waiters;
    }

    private void onPacket(PeerMessage.Packet packet) {
        int target = packet.target().rank();
        Member member = members.get(target);
        if (member != null) {
            member.onPacket(packet.source(), packet.data());
        } else if (!departed.get(target)) {
            heldForJoin.computeIfAbsent(target, rank -> new ArrayList<>()).add(packet);
        }
    }

    private boolean reportIfOverLimit() {
        if (store.isOverLimit()) {
            channel.report(new JobReport.Fault(channel.job(), ExitStatus.JRUN_FAILED, FenceOrder.OVER_LIMIT));
        }
        return store.isOverLimit();
    }

    /** A rank that has joined, as its front end stands for it. */
    public interface Member {
        void onPacket(ProcessId source, byte[] data);

        /** Its own process has ended, and what it sent last is wanted now. */
        default void readRest() {}

        /** Those ranks have called {@code MPI.Finalize}, which matters only to a member that uses it too. */
        default void onFinalized(int[] ranks) {}

        /** The job goes on without those ranks. */
        default void onDead(int[] ranks) {}

        /** Comes after every packet from those ranks. */
        void onDeparted(int[] ranks);
    }

    /**
     * What a fence has brought together, besides the store's entries.
     *
     * @param group a number that the members agree on; no other fence has it, unless both are a whole job's plain ones
     */
    public record Release(int group, List<byte[]> attachments) {}

    /** A rank in a fence. It gets one of the two calls, unless the job is stopped first or the rank is dead. */
    public interface Waiter {
        void onReleased(Release release);

        void onFailed(String reason);
    }

    /** Takes what a rank's MPI library has to say to the user. */
    public interface Output {
        /** {@code taken} runs when there is credit for more. */
        void insert(int rank, Stream stream, byte[] text, Runnable taken);
    }
}
