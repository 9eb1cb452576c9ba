package jrun.daemon.pmix;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import jrun.daemon.ExitStatus;
import jrun.daemon.message.JobChannel;
import jrun.daemon.message.MpiLibrary;
import jrun.daemon.message.PeerMessage;
import jrun.daemon.message.RankExit;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Trouble;
import jrun.daemon.pmix.helper.Note;
import jrun.daemon.pmix.helper.Note.Kind;
import jrun.daemon.spec.Stream;
import jrun.daemon.wireup.MpiFailures;
import jrun.daemon.wireup.NativeRanks;
import jrun.daemon.wireup.WireUp;
import jrun.rml.EventLoop.Timer;

/**
 * The daemon's side of one job's PMIx server.
 *
 * <pre>
 * UNWANTED -a rank's greeting-&gt; STARTING -ready-&gt; SERVING -the job's end, or a crash-&gt; GONE
 * </pre>
 */
final class PmixServer implements Helper.Listener {
    private static final Duration START_DEADLINE = Duration.ofSeconds(60);
    private static final Duration LAST_WORDS_DEADLINE = Duration.ofSeconds(5);

    private final PmixFrontEnd frontEnd;
    private final JobChannel channel;
    private final NativeRanks natives;
    private final MpiFailures failures;
    private final PmixFrontEnd.Output output;
    private final Helper helper;
    private final Fences fences;
    private final Fetches fetches;
    private final List<Relay> greeters = new ArrayList<>();
    private final Map<Integer, Runnable> heldExits = new HashMap<>();

    /** A rank may have more than one client, as a tool beside its MPI. */
    private final Map<Integer, Integer> clientsByRank = new HashMap<>();

    private State state = State.UNWANTED;
    private Timer deadline = Timer.NONE;

    private enum State {
        UNWANTED,
        STARTING,
        SERVING,
        GONE
    }

    PmixServer(PmixFrontEnd frontEnd, JobChannel channel, WireUp wireUp, PmixFrontEnd.Output output, Helper helper) {
        this.output = output;
        this.frontEnd = frontEnd;
        this.channel = channel;
        this.natives = wireUp.natives();
        this.failures = wireUp.failures();
        this.helper = helper;
        this.fences = new Fences(channel, wireUp, helper::tell);
        this.fetches = new Fetches(channel, helper::tell);
    }

    void onGreeting(Relay relay) {
        greeters.add(relay);
        if (state == State.UNWANTED) {
            state = State.STARTING;
            deadline = channel.loop()
                    .schedule(
                            START_DEADLINE, () -> onLost("has not started within " + START_DEADLINE.toSeconds() + "s"));
            helper.start(this);
        } else if (state == State.SERVING) {
            connectGreeters();
        }
    }

    void onAccepted(int rank) {
        clientsByRank.merge(rank, 1, Integer::sum);
        natives.onInitialized(rank, MpiLibrary.OPEN_MPI);
    }

    /** The word that a rank has finalized comes through the helper, and may be slower than that of its exit. */
    void onExit(RankExit exit, Consumer<RankExit> then) {
        int rank = exit.rank();

        checkForAbsentees();
        if (state != State.SERVING || exit.failed() || !clientsByRank.containsKey(rank)) {
            then.accept(exit);
            return;
        }
        afterWordsOf(rank, () -> then.accept(exit));
    }

    /** The exit of a rank that failed is not held, so its library's explanation may still be on its way. */
    void afterLastMessages(Runnable then) {
        OptionalInt rank =
                clientsByRank.keySet().stream().mapToInt(Integer::intValue).findFirst();
        if (state == State.SERVING && rank.isPresent() && !heldExits.containsKey(rank.getAsInt())) {
            afterWordsOf(rank.getAsInt(), then);
        } else {
            then.run();
        }
    }

    private void afterWordsOf(int rank, Runnable then) {
        Timer patience = channel.loop().schedule(LAST_WORDS_DEADLINE, () -> releaseExit(rank));
        heldExits.put(rank, () -> {
            patience.cancel();
            then.run();
        });
        helper.tell(new Note(Kind.EXITED, 0, rank));
    }

    @Override
    public void onText(Note note, Runnable taken) {
        // libpmix speaks under its own name when it passes on what it has held back.
        int rank = frontEnd.isLocal(note.subject()) ? note.subject() : channel.ranks()[0];
        String text = note.text();
        output.onSaid(
                rank,
                note.kind() == Kind.STDOUT ? Stream.STDOUT : Stream.STDERR,
                OsText.encode(text.endsWith("\n") ? text : text + "\n"),
                taken);
    }

    void onPeerMessage(PeerMessage message) {
        fetches.onPeerMessage(message);
        checkForAbsentees();
    }

    @Override
    public void onNote(Note note) {
        if (state == State.GONE) {
            return;
        }
        switch (note.kind()) {
            case READY -> onReady();
            case FAILED -> onLost(note.text());
            case FINALIZED -> onFinalized(note);
            case ABORTED -> failures.abortUnlessPreceded(note.subject(), note.request());
            case UNSUPPORTED -> failures.refuse(note.subject(), note.text());
            case STDOUT, STDERR -> throw new IllegalArgumentException("text comes through onText");
            case FENCE -> fences.enter(note);
            case FETCH -> fetches.ask(note);
            case ANSWER -> fetches.onAnswer(note);
            case EXITED -> releaseExit(note.subject());
        }
    }

    @Override
    public void onLost(String how) {
        if (state != State.GONE) {
            close();
            failures.fail(ExitStatus.JRUN_FAILED, "the PMIx server for Open MPI " + how);
            List.copyOf(heldExits.keySet()).forEach(this::releaseExit);
        }
    }

    void close() {
        state = State.GONE;
        deadline.cancel();
        helper.close();
    }

    private void onReady() {
        state = State.SERVING;
        deadline.cancel();
        connectGreeters();
        fetches.onServing();
    }

    private void connectGreeters() {
        try {
            for (Relay relay : greeters) {
                relay.onServerReady(helper);
            }
        } catch (IOException e) {
            failures.failForWantOfACause(
                    ExitStatus.JRUN_FAILED, "cannot connect to the PMIx server: " + Trouble.describe(e));
        }
        greeters.clear();
    }

    private void onFinalized(Note note) {
        if (clientsByRank.compute(note.subject(), (rank, count) -> count == null || count == 1 ? null : count - 1)
                == null) {
            natives.onFinalized(note.subject());
        }
        helper.tell(new Note(Kind.ANSWER, note.request(), 0));
    }

    private void releaseExit(int rank) {
        Runnable held = heldExits.remove(rank);
        if (held != null) {
            held.run();
        }
    }

    /** Another node's ranks would wait for ever for the data of one that never gave any. */
    private void checkForAbsentees() {
        int absentee = frontEnd.absentee();
        if (absentee >= 0 && fetches.isAwaited()) {
            failures.onStranded("rank " + absentee + " has left the job");
        }
    }
}
