package jrun.daemon.pmix;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import jrun.daemon.pmix.helper.HelperMessage;
import jrun.protocol.JobChannel;
import jrun.protocol.PeerMessage;

/** Carries one server's request for a remote rank's data to the server of that rank, and the answer back. */
final class Fetches {
    private static final int NOT_FOUND = -46;

    private final JobChannel channel;
    private final Consumer<HelperMessage> helper;
    private final IntPredicate dead;

    /** A server asks for each rank once, so there are no more than this node's ranks times the other nodes. */
    private final Map<Integer, PeerMessage.Fetch> unanswered = new LinkedHashMap<>();

    /** The rank that each of this node's server's open requests is about. */
    private final Map<Integer, Integer> asked = new HashMap<>();

    private int nextRequest;
    private boolean serving;

    Fetches(JobChannel channel, Consumer<HelperMessage> helper, IntPredicate dead) {
        this.dead = dead;
        this.channel = channel;
        this.helper = helper;
    }

    /** For this node's server. */
    void ask(HelperMessage fetch) {
        int owner = fetch.subject();
        if (owner < 0 || owner >= channel.size() || channel.isLocal(owner) || dead.test(owner)) {
            refuse(fetch.request());
        } else {
            asked.put(fetch.request(), owner);
            channel.send(new PeerMessage.Fetch(
                    channel.process(channel.ranks()[0]), channel.process(owner), fetch.request()));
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
        Map.copyOf(asked).forEach((request, owner) -> {
            if (dead.test(owner)) {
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
        helper.accept(new HelperMessage(HelperMessage.Kind.ANSWER, request, NOT_FOUND));
    }

    private void pass(int request, PeerMessage.Fetch fetch) {
        helper.accept(new HelperMessage(
                HelperMessage.Kind.FETCH, request, fetch.target().rank()));
    }
}
