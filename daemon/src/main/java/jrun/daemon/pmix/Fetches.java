package jrun.daemon.pmix;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import jrun.daemon.message.JobChannel;
import jrun.daemon.message.PeerMessage;
import jrun.daemon.pmix.helper.Note;

/** Carries one server's request for a remote rank's data to the server of that rank, and the answer back. */
final class Fetches {
    private static final int NOT_FOUND = -46;

    private final JobChannel channel;
    private final Consumer<Note> helper;

    /** A server asks for each rank once, so there are no more than this node's ranks times the other nodes. */
    private final Map<Integer, PeerMessage.Fetch> unanswered = new LinkedHashMap<>();

    private int nextRequest;
    private boolean serving;

    Fetches(JobChannel channel, Consumer<Note> helper) {
        this.channel = channel;
        this.helper = helper;
    }

    /** For this node's server. */
    void ask(Note fetch) {
        int owner = fetch.subject();
        if (owner < 0 || owner >= channel.size() || channel.hostOf(owner) == channel.host()) {
            helper.accept(new Note(Note.Kind.ANSWER, fetch.request(), NOT_FOUND));
        } else {
            channel.sendToHostOf(
                    owner, new PeerMessage.Fetch(channel.job(), fetch.request(), channel.ranks()[0], owner));
        }
    }

    void onPeerMessage(PeerMessage message) {
        if (message instanceof PeerMessage.Fetched answer) {
            helper.accept(new Note(Note.Kind.ANSWER, answer.request(), answer.status(), answer.data()));
        } else if (message instanceof PeerMessage.Fetch fetch) {
            int request = nextRequest++;
            unanswered.put(request, fetch);
            if (serving) {
                pass(request, fetch);
            }
        }
    }

    /** Other nodes may have asked before any rank here had started this node's server. */
    void onServing() {
        serving = true;
        unanswered.forEach(this::pass);
    }

    /** From this node's server. */
    void onAnswer(Note answer) {
        PeerMessage.Fetch fetch = Objects.requireNonNull(unanswered.remove(answer.request()));
        channel.sendToHostOf(
                fetch.asker(),
                new PeerMessage.Fetched(channel.job(), fetch.request(), answer.subject(), answer.data()));
    }

    boolean isAwaited() {
        return !unanswered.isEmpty();
    }

    private void pass(int request, PeerMessage.Fetch fetch) {
        helper.accept(new Note(Note.Kind.FETCH, request, fetch.owner()));
    }
}
