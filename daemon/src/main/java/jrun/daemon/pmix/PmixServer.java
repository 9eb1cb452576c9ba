package jrun.daemon.pmix;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import jrun.daemon.pmix.helper.HelperMessage;
import jrun.daemon.pmix.helper.HelperMessage.Kind;
import jrun.daemon.wireup.MpiFailures;
import jrun.daemon.wireup.NativeRanks;
import jrun.daemon.wireup.OtherJobsNews;
import jrun.daemon.wireup.WireUp;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.OsText;
import jrun.protocol.JobChannel;
import jrun.protocol.MpiLibrary;
import jrun.protocol.PeerMessage;
import jrun.protocol.RankExit;
import jrun.protocol.spec.Stream;
import jrun.rml.EventLoop.Timer;

/**
 * The daemon's side of one job's PMIx server.
 *
 * <pre>
 * UNWANTED -a rank's greeting, or a parent-&gt; STARTING -ready-&gt; SERVING -the job's end, or a crash-&gt; GONE
 * </pre>
 */
public final class PmixServer implements NativeRanks.Server, OtherJobsNews.Listener {
    private static final Duration START_DEADLINE = Duration.ofSeconds(60);
    private static final Duration FLUSH_DEADLINE = Duration.ofSeconds(5);

    /** For a child's server and ranks to get going, before the next spare competes with them. */
    private static final Duration CHILDS_START = Duration.ofMillis(100);

    private final JobChannel channel;
    private final NativeRanks natives;
    private final MpiFailures failures;
    private final WireUp.Output output;
    private final Helper helper;
    private final OtherJobsNews news;
    private final Namespaces namespaces;
    private final RankRequests requests;
    private final Fences fences;
    private final Fetches fetches;
    private final DeathNews deaths;
    private final List<PmixRelay> waitingClients = new ArrayList<>();
    private final List<PmixRelay> clients = new ArrayList<>();
    private final Map<Integer, Runnable> heldExits = new HashMap<>();

    /** A rank may have more than one client, as a tool beside its MPI. */
    private final Map<Integer, Integer> clientsByRank = new HashMap<>();

    /** This node's ranks that have ended without ever initialising. */
    private final BitSet exitedWithoutInit = new BitSet();

    private State state = State.UNWANTED;
    private Timer deadline = Timer.NONE;

    private enum State {
        UNWANTED,
        STARTING,
        SERVING,
        GONE
    }

    PmixServer(JobChannel channel, WireUp wireUp, Helper helper, BiPredicate<String, String> isSupplied) {
        this.output = wireUp.output();
        this.channel = channel;
        this.natives = wireUp.natives();
        this.failures = wireUp.failures();
        this.helper = helper;
        this.news = wireUp.otherJobs();
        this.namespaces = new Namespaces(wireUp.requests(), helper::tell);
        this.requests = new RankRequests(channel, wireUp.requests(), namespaces, helper::tell, isSupplied);
        this.fences = new Fences(channel, wireUp, namespaces, helper::tell);
        this.fetches = new Fetches(channel, namespaces, helper::tell, wireUp::isDead);
        this.deaths = new DeathNews(channel.loop(), fences, helper::tell);
    }

    void onGreeting(PmixRelay relay) {
        waitingClients.add(relay);
        if (state == State.SERVING) {
            connectWaitingClients();
        } else {
            start(Optional.empty());
        }
    }

    /** Unless it has been started, or the job has ended. */
    void start(Optional<Library> known) {
        if (state == State.UNWANTED) {
            state = State.STARTING;
            namespaces.addOwn(channel.outline());
            deadline = channel.loop()
                    .schedule(
                            START_DEADLINE, () -> onLost("has not started within " + START_DEADLINE.toSeconds() + "s"));
            news.add(this);
            helper.start(this, known);
        }
    }

    void onAccepted(PmixRelay relay) {
        clients.add(relay);
        clientsByRank.merge(relay.rank(), 1, Integer::sum);
        natives.onInitialized(relay.rank(), MpiLibrary.OPEN_MPI);
    }

    /** Of one that was accepted. */
    void onClosed(PmixRelay relay) {
        clients.remove(relay);
        natives.onDisconnected(relay.rank());
    }

    /** Passes a rank's exit on once it is certain whether it finalized. That comes through the helper, maybe later. */
    public void onExit(RankExit exit, Consumer<RankExit> then) {
        int rank = exit.rank();
        if (!natives.isInitialized(rank) && !natives.hasFinalized(rank)) {
            exitedWithoutInit.set(rank);
        }
        failIfAwaitingExitedRank();
        if (state != State.SERVING || exit.failed() || !clientsByRank.containsKey(rank)) {
            then.accept(exit);
            return;
        }
        afterMessagesOf(rank, () -> then.accept(exit));
    }

    /** The exit of a rank that failed is not held, so its library's explanation may still be on its way. */
    public void afterLastMessages(Runnable then) {
        int rank =
                clientsByRank.isEmpty() ? -1 : clientsByRank.keySet().iterator().next();
        if (state == State.SERVING && rank >= 0 && !heldExits.containsKey(rank)) {
            afterMessagesOf(rank, then);
        } else {
            then.run();
        }
    }

    private void afterMessagesOf(int rank, Runnable then) {
        Timer timeout = channel.loop().schedule(FLUSH_DEADLINE, () -> releaseExit(rank));
        heldExits.put(rank, () -> {
            timeout.cancel();
            then.run();
        });
        helper.tell(new HelperMessage(Kind.EXITED, 0, rank));
    }

    /** For the output of a rank. {@code taken} runs when there is credit for more. */
    void onText(HelperMessage message, Runnable taken) {
        // libpmix speaks under its own name when it passes on what it has held back.
        int rank = channel.isLocal(message.subject()) ? message.subject() : channel.ranks()[0];
        String text = message.text();
        output.insert(
                rank,
                message.kind() == Kind.STDOUT ? Stream.STDOUT : Stream.STDERR,
                OsText.encode(text.endsWith("\n") ? text : text + "\n"),
                taken);
    }

    @Override
    public void onFetch(PeerMessage.Fetch fetch) {
        fetches.onFetch(fetch);
        failIfAwaitingExitedRank();
    }

    @Override
    public void onFetched(PeerMessage.Fetched answer) {
        fetches.onFetched(answer);
    }

    @Override
    public void onDead(List<Integer> ranks) {
        // Only a closed connection makes libpmix stop waiting for a rank, and a child of it may be holding one open.
        for (PmixRelay relay : List.copyOf(clients)) {
            if (ranks.contains(relay.rank())) {
                relay.close();
            }
        }
        deaths.add(channel.namespace(), ranks);
        fetches.onDeaths();
    }

    @Override
    public void onOtherDead(int job, List<Integer> ranks) {
        namespaces.find(job).ifPresent(other -> deaths.add(other.namespace(), ranks));
        fetches.onOtherDead(job, ranks);
    }

    @Override
    public void onOtherEnded(int job, int status) {
        fetches.onEnded(job);
        namespaces.onEnded(job);
    }

    void onMessage(HelperMessage message) {
        if (state == State.GONE) {
            return;
        }
        switch (message.kind()) {
            case READY -> onReady();
            case FAILED -> onLost(message.text());
            case FINALIZED -> onFinalized(message);
            case ABORTED -> failures.abortUnlessPreceded(message.subject(), message.request());
            case SPAWN ->
                requests.spawn(
                        message, helper.library(), () -> channel.loop().schedule(CHILDS_START, helper::keepSpare));
            case PUBLISH -> requests.publish(message);
            case LOOKUP -> requests.lookUp(message);
            case UNPUBLISH -> requests.unpublish(message);
            case STDOUT, STDERR -> throw new IllegalArgumentException("text comes through onText");
            case DEAD, INTRODUCE, FORGET ->
                throw new IllegalArgumentException("the helper does not send " + message.kind());
            case FENCE -> fences.enter(message);
            case FETCH -> fetches.ask(message);
            case ANSWER -> fetches.onAnswer(message);
            case EXITED -> releaseExit(message.subject());
        }
    }

    /** {@code how} ends a sentence about the server. */
    void onLost(String how) {
        if (state != State.GONE) {
            close();
            failures.fail(ExitStatus.JRUN_FAILED, "the PMIx server for Open MPI " + how);
            List.copyOf(heldExits.keySet()).forEach(this::releaseExit);
        }
    }

    /** The ranks' library cannot do what the user has asked for, so no server is started for it. */
    void onUnfit(String why) {
        close();
        failures.fail(ExitStatus.BAD_INPUT, why);
    }

    public void close() {
        state = State.GONE;
        deadline.cancel();
        deaths.close();
        helper.close();
    }

    private void onReady() {
        state = State.SERVING;
        deadline.cancel();
        connectWaitingClients();
        fetches.onServing();
    }

    private void connectWaitingClients() {
        try {
            for (PmixRelay relay : waitingClients) {
                relay.onServerReady(helper);
            }
        } catch (IOException e) {
            failures.failUnlessPreceded(
                    ExitStatus.JRUN_FAILED, "cannot connect to the PMIx server: " + ErrorText.describe(e));
        }
        waitingClients.clear();
    }

    private void onFinalized(HelperMessage message) {
        if (clientsByRank.compute(message.subject(), (rank, count) -> count == null || count == 1 ? null : count - 1)
                == null) {
            natives.onFinalized(message.subject());
        }
        helper.tell(new HelperMessage(Kind.ANSWER, message.request(), 0));
    }

    private void releaseExit(int rank) {
        Runnable held = heldExits.remove(rank);
        if (held != null) {
            held.run();
        }
    }

    /** Another node's ranks would wait for ever for the data of one that never gave any. */
    private void failIfAwaitingExitedRank() {
        int exited = exitedWithoutInit.nextSetBit(0);
        if (exited >= 0 && fetches.isAwaited()) {
            failures.onAwaitedRankLeft("rank " + exited + " has left the job");
        }
    }
}
