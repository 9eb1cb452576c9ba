package jrun.daemon.pmix;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import jrun.daemon.pmix.helper.HelperMessage;
import jrun.daemon.pmix.helper.Proc;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOutline;
import jrun.protocol.PeerMessage;
import jrun.protocol.ProcessId;

/** Carries one server's request for a remote rank's data to the server of that rank, and the answer back. */
final class Fetches {
    private final JobChannel channel;
    private final Namespaces namespaces;
    private final Consumer<HelperMessage> helper;
    private final IntPredicate dead;

    /** A server asks for each rank once, so there are no more than this node's ranks times the other nodes. */
    private final Map<Integer, PeerMessage.Fetch> unanswered = new LinkedHashMap<>();

    /** The rank that each of this node's server's open requests is about. */
    private final Map<Integer, ProcessId> asked = new HashMap<>();

    private int nextRequest;
    private boolean serving;

    Fetches(JobChannel channel, Namespaces namespaces, Consumer<HelperMessage> helper, IntPredicate dead) {
        this.namespaces = namespaces;
        this.dead = dead;
        this.channel = channel;
        this.helper = helper;
    }

    /** For this node's server. */
    void ask(HelperMessage fetch) {
        namespaces.resolve(
                Set.of(fetch.text()),
                jobs -> ask(fetch.request(), Objects.requireNonNull(jobs.get(fetch.text())), fetch.subject()),
                why -> refuse(fetch.request()));
    }

    private void ask(int request, JobOutline job, int rank) {
        boolean own = job.job() == channel.job();
        if (!own && rank == Proc.WILDCARD) {
            // What there is to know of the job as a whole, the server has been told by now.
            helper.accept(new HelperMessage(HelperMessage.Kind.ANSWER, request, Status.SUCCESS));
        } else if (rank < 0 || rank >= job.size() || (own && (channel.isLocal(rank) || dead.test(rank)))) {
            refuse(request);
        } else {
            ProcessId owner = new ProcessId(job.job(), rank);
            asked.put(request, owner);
            channel.send(new PeerMessage.Fetch(channel.process(channel.ranks()[0]), owner, request));
        }
    }

    void onFetched(PeerMessage.Fetched answer) {
        if (asked.remove(answer.request()) != null) {
            helper.accept(
                    new HelperMessage(HelperMessage.Kind.ANSWER, answer.request(), answer.status(), answer.data()));
        }
    }

    /** A dead rank's host may never answer. */
    void onDeaths() {
        giveUp(owner -> owner.job() == channel.job() && dead.test(owner.rank()));
    }

    void onOtherDead(int job, List<Integer> ranks) {
        giveUp(owner -> owner.job() == job && ranks.contains(owner.rank()));
    }

    void onEnded(int otherJob) {
        giveUp(owner -> owner.job() == otherJob);
    }

    private void giveUp(Predicate<ProcessId> which) {
        Map.copyOf(asked).forEach((request, owner) -> {
            if (which.test(owner)) {
                asked.remove(request);
                refuse(request);
            }
        });
    }

    void onFetch(PeerMessage.Fetch fetch) {
        int request = nextRequest++;
        unanswered.put(request, fetch);
        if (serving) {
            pass(request, fetch);
        }
    }

    /** Other nodes may have asked before any rank here had started this node's server. */
    void onServing() {
        serving = true;
        unanswered.forEach(this::pass);
    }

    /** From this node's server. */
    void onAnswer(HelperMessage answer) {
        PeerMessage.Fetch fetch = Objects.requireNonNull(unanswered.remove(answer.request()));
        channel.send(new PeerMessage.Fetched(fetch.source(), fetch.request(), answer.subject(), answer.data()));
    }

    boolean isAwaited() {
        return !unanswered.isEmpty();
    }

    private void refuse(int request) {
        helper.accept(new HelperMessage(HelperMessage.Kind.ANSWER, request, Status.NOT_FOUND));
    }

    private void pass(int request, PeerMessage.Fetch fetch) {
        helper.accept(new HelperMessage(
                HelperMessage.Kind.FETCH, request, fetch.target().rank()));
    }
}
