package jrun.daemon.pmix;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import jrun.daemon.pmix.helper.Collective;
import jrun.daemon.pmix.helper.Fields;
import jrun.daemon.pmix.helper.HelperMessage;
import jrun.daemon.pmix.helper.Proc;
import jrun.daemon.wireup.WireUp;
import jrun.protocol.FenceId;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOutline;
import jrun.protocol.ProcessSet;

/**
 * libpmix enters a fence once for all of the node's members, with one blob, and wants back the blobs of all nodes. To
 * connect, to disconnect and to make or end a group are fences too.
 */
final class Fences {
    private final JobChannel channel;
    private final WireUp wireUp;
    private final Namespaces namespaces;
    private final Consumer<HelperMessage> helper;
    private final String wholeJob;

    /** By their id. A fence that does not block can be followed by its like, and the first is the one in progress. */
    private final Map<String, Deque<Entered>> entered = new HashMap<>();

    private int released;

    private record Entered(int request, Collective collective, FenceId id) {}

    Fences(JobChannel channel, WireUp wireUp, Namespaces namespaces, Consumer<HelperMessage> helper) {
        this.channel = channel;
        this.wireUp = wireUp;
        this.namespaces = namespaces;
        this.helper = helper;
        this.wholeJob = FenceId.over(channel.launch().processes()).toString();
    }

    void enter(HelperMessage question) {
        Collective collective = Collective.of(question.data());
        Set<String> named = new HashSet<>();
        collective.members().forEach(member -> named.add(member.namespace()));
        namespaces.resolve(
                named,
                jobs -> enter(question.request(), collective, jobs),
                why -> refuse(question.request(), collective, why));
    }

    /** Whether one over the whole job is. */
    boolean isEntered() {
        return entered.containsKey(wholeJob);
    }

    /** How many of those have been. */
    int released() {
        return released;
    }

    private void enter(int request, Collective collective, Map<String, JobOutline> jobs) {
        SortedMap<Integer, BitSet> ranks = new TreeMap<>();
        for (Proc member : collective.members()) {
            JobOutline job = Objects.requireNonNull(jobs.get(member.namespace()));
            BitSet ofJob = ranks.computeIfAbsent(job.job(), number -> new BitSet());
            if (member.rank() == Proc.WILDCARD) {
                ofJob.set(0, job.size());
            } else if (member.rank() >= 0 && member.rank() < job.size()) {
                ofJob.set(member.rank());
            } else {
                refuse(request, collective, "one of its jobs has no rank " + member.rank());
                return;
            }
        }
        FenceId id = new FenceId(ProcessSet.of(ranks), purposeOf(collective.call(), ranks.size()), collective.tag());
        Deque<Entered> alike = entered.computeIfAbsent(id.toString(), first -> new ArrayDeque<>());
        alike.add(new Entered(request, collective, id));
        if (alike.size() == 1) {
            begin(alike.element());
        }
    }

    private static FenceId.Purpose purposeOf(Collective.Call call, int jobs) {
        return switch (call) {
            case CONNECT -> FenceId.Purpose.CONNECT;
            case DISCONNECT -> FenceId.Purpose.DISCONNECT;
            // That is all there is to Open MPI's MPI_Comm_disconnect.
            case FENCE -> jobs > 1 ? FenceId.Purpose.DISCONNECT : FenceId.Purpose.PLAIN;
            case GROUP -> FenceId.Purpose.PLAIN;
        };
    }

    private void begin(Entered fence) {
        BitSet members = fence.id.members().ranksOf(channel.job());
        boolean first = true;
        for (int rank : channel.ranks()) {
            if (members.get(rank) && !wireUp.isDead(rank)) {
                byte[] attachment = first ? fence.collective.data() : WireUp.NO_ATTACHMENT;
                wireUp.enterFence(rank, fence.id, attachment, new Waiter(fence, first));
                first = false;
            }
        }
    }

    private void finish(Entered fence) {
        Deque<Entered> alike = Objects.requireNonNull(entered.get(fence.id.toString()));
        alike.remove();
        if (alike.isEmpty()) {
            entered.remove(fence.id.toString());
        } else {
            begin(alike.element());
        }
    }

    private void refuse(int request, Collective collective, String why) {
        boolean amongJobs = collective.members().stream()
                .anyMatch(member -> !member.namespace().equals(channel.namespace()));
        String call = switch (collective.call()) {
            case CONNECT -> "MPI_Comm_connect, MPI_Comm_accept or MPI_Comm_spawn";
            case DISCONNECT -> "MPI_Comm_disconnect";
            case FENCE -> amongJobs ? "MPI_Comm_disconnect" : "a fence";
            case GROUP -> "MPI_Comm_create_from_group";
        };
        int rank = collective.members().stream()
                .filter(member -> member.namespace().equals(channel.namespace()) && channel.isLocal(member.rank()))
                .mapToInt(Proc::rank)
                .min()
                .orElse(channel.ranks()[0]);
        wireUp.requests().warn(rank, call, why);
        helper.accept(new HelperMessage(HelperMessage.Kind.ANSWER, request, Status.UNREACHABLE));
    }

    /** The first of the node's members speaks for all. */
    private final class Waiter implements WireUp.Waiter {
        private final Entered fence;
        private final boolean first;

        Waiter(Entered fence, boolean first) {
            this.fence = fence;
            this.first = first;
        }

        @Override
        public void onReleased(WireUp.Release release) {
            if (first) {
                released += isWholeJob() ? 1 : 0;
                ByteArrayOutputStream blobs = new ByteArrayOutputStream();
                release.attachments().forEach(blobs::writeBytes);
                byte[] data = new Fields.Writer()
                        .bytes(blobs.toByteArray())
                        .number(release.group())
                        .toBytes();
                helper.accept(new HelperMessage(HelperMessage.Kind.ANSWER, fence.request, Status.SUCCESS, data));
                finish(fence);
            }
        }

        /** Open MPI has the whole job's fences in MPI_Init and MPI_Finalize, where it cannot take an error. */
        @Override
        public void onFailed(String reason) {
            if (isWholeJob()) {
                wireUp.failures().onAwaitedRankLeft(reason);
            } else if (first) {
                refuse(fence.request, fence.collective, reason);
                finish(fence);
            }
        }

        private boolean isWholeJob() {
            return fence.id.toString().equals(wholeJob);
        }
    }
}
