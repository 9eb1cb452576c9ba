package jrun.launcher.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.daemon.Daemon;
import jrun.daemon.job.Machine;
import jrun.launcher.console.Event;
import jrun.launcher.console.Terminal;
import jrun.net.Attempt;
import jrun.oob.LinkTiming;
import jrun.os.ExitStatus;
import jrun.os.hardware.NodeFacts;
import jrun.protocol.Bootstrap.Member;
import jrun.protocol.ClusterOrder;
import jrun.protocol.ClusterReport;
import jrun.protocol.DaemonHello;
import jrun.protocol.LocalMessages;
import jrun.protocol.Messenger;
import jrun.protocol.Progress;
import jrun.protocol.Tag;
import jrun.rml.Countdown;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import jrun.rml.Link;
import jrun.rml.MemoryLink;
import jrun.rml.Names;
import jrun.rml.Rml;
import jrun.start.Host;
import jrun.start.StartEvents;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One daemon on each host, and the tree that links them.
 *
 * <pre>
 * CALLING_BACK -all up-&gt; LINKING -all placed-&gt; READY
 * CALLING_BACK -some failed, none awaited-&gt; FAILED
 * any state -close-&gt; CLOSING -all ended-&gt; CLOSED
 * </pre>
 *
 * A ready cluster can start daemons on the hosts of its reserve. Each hangs from the root, and fails alone.
 */
public final class Cluster {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    private static final Duration QUIET_WAIT = Duration.ofSeconds(3);
    private static final Duration PROGRESS_PERIOD = Duration.ofSeconds(1);

    private final ClusterConfig config;
    private final EventLoop loop;
    private final Remote remote;
    private final Machine ownMachine;
    private final Terminal terminal;
    private final Listener listener;
    private final Messenger messenger;
    private final DaemonTable daemons;
    private final CallBackWait callBacks;
    private final Map<Integer, Latecomer> latecomers = new HashMap<>();
    private final RemoteEvents remoteEvents = new RemoteEvents();
    private final DaemonShutdown shutdown;
    private final Losses losses;
    private final Map<Integer, Consumer<List<Attempt>>> probes = new HashMap<>();
    private @Nullable TreeBuilder treeBuilder;
    private State state = State.CALLING_BACK;
    private Timer nextProgress = Timer.NONE;
    private Timer linkDeadline = Timer.NONE;

    private enum State {
        CALLING_BACK,
        LINKING,
        READY,
        FAILED,
        CLOSING,
        CLOSED
    }

    /** A daemon of the reserve that has been started, and those who wait for it to call back or fail. */
    private record Latecomer(CallBackWait callBack, List<Runnable> waiting) {}

    /** The launcher's own host, if it is one of the hosts, is served in this process by {@code ownMachine}. */
    public Cluster(
            ClusterConfig config,
            EventLoop loop,
            Remote direct,
            Machine ownMachine,
            Terminal terminal,
            Listener listener) {
        this.ownMachine = ownMachine;
        this.config = config;
        this.loop = loop;
        this.terminal = terminal;
        this.listener = listener;
        this.daemons = new DaemonTable(config);
        this.messenger = new Messenger(
                new Rml<>(Messenger.LAUNCHER, daemons.size(), Tag.class, loop, new LinkFaults()), new LocalMessages());
        messenger.local().addEndpoint(Messenger.LAUNCHER);
        this.remote = config.treeLaunch().isEmpty()
                ? direct
                : new TreeLogins(direct, config, daemons, messenger, loop, terminal::say);
        this.callBacks = new CallBackWait(
                config.hosts().size(), config.startDeadline(), config.examining(), loop, remote, this::onAllSettled);
        this.shutdown = new DaemonShutdown(loop, remote);
        this.losses = new Losses(messenger.rml(), new LinkTiming(config.heartbeatTimeout()), loop, this::onLost);
        messenger.receiveAlways(DaemonHello.class, (source, hello) -> onHello(daemon(source), hello));
        messenger.receiveAlways(ClusterReport.class, this::onReport);
        messenger
                .rml()
                .expectLater(
                        Names.range(config.hosts().size() + 1, daemons.size()).toList());
    }

    public Messenger messenger() {
        return messenger;
    }

    /** In the order of the hosts, and then those of the reserve that have come up. */
    public List<DaemonStatus> daemons() {
        List<DaemonStatus> all = new ArrayList<>(daemons.initial());
        daemons.reserve().stream().filter(DaemonStatus::isUp).forEach(all::add);
        return all;
    }

    /** In the order of its hosts, whether they have been started or not. */
    public List<DaemonStatus> reserve() {
        return daemons.reserve();
    }

    /** Adds a host to the reserve, as often as the configuration allows. */
    public DaemonStatus addReplacement(Host host) {
        return daemons.addToReserve(host);
    }

    /** What each host has, by its name, once the cluster is ready. */
    public Map<String, NodeFacts> facts() {
        Map<String, NodeFacts> facts = new HashMap<>();
        daemons()
                .forEach(daemon -> facts.put(
                        daemon.host().name(), daemon.hello().orElseThrow().facts()));
        return facts;
    }

    private DaemonStatus daemon(int name) {
        return daemons.named(name);
    }

    public void start() {
        begin(daemons.initial());
        nextProgress = loop.schedule(QUIET_WAIT, () -> showProgress(QUIET_WAIT));
    }

    /** For a ready cluster. {@code settled} runs when each of these is up or has failed, unless it closes first. */
    public void startFromReserve(List<DaemonStatus> wanted, Runnable settled) {
        Runnable oneSettled = Countdown.of(wanted.size(), settled);
        List<DaemonStatus> untried = new ArrayList<>();
        for (DaemonStatus daemon : wanted) {
            if (daemon.isUp() || daemon.hasFailed()) {
                loop.execute(oneSettled);
                continue;
            } else if (!latecomers.containsKey(daemon.name())) {
                CallBackWait callBack = new CallBackWait(
                        1, config.startDeadline(), true, loop, remote, () -> onLatecomerSettled(daemon));
                latecomers.put(daemon.name(), new Latecomer(callBack, new ArrayList<>()));
                untried.add(daemon);
            }
            Objects.requireNonNull(latecomers.get(daemon.name())).waiting.add(oneSettled);
        }
        begin(untried);
    }

    /** Has a daemon try every address of a contact. */
    public void probe(int daemon, String contact, Consumer<List<Attempt>> done) {
        probes.put(daemon, done);
        messenger.send(daemon, new ClusterOrder.Probe(contact));
    }

    /** The longest that a daemon may be out of touch and not be lost. */
    public Duration longestOutage() {
        return losses.longestOutage();
    }

    public boolean isLost(int daemon) {
        return losses.isLost(daemon);
    }

    /** Gives up on a daemon, unless it is lost already. The listener hears of it as of any other loss. */
    public void drop(int daemon, String reason) {
        losses.drop(daemon, reason);
    }

    /** Runs {@code then} once a lost daemon has certainly ended its ranks, which get so much grace. */
    public void whenVacated(int daemon, Duration killGrace, Runnable then) {
        losses.whenVacated(daemon, killGrace, then);
    }

    /** Ends every daemon, within a deadline. Call it once. */
    public void close(Runnable done) {
        enter(State.CLOSING);
        losses.close();
        messenger.broadcast(Names.range(1, daemons.size()), new ClusterOrder.Shutdown());
        shutdown.await(losses.all(), () -> {
            enter(State.CLOSED);
            messenger.rml().close();
            done.run();
        });
    }

    private void begin(List<DaemonStatus> wave) {
        List<Member> members = daemons.members(wave);
        if (!members.isEmpty()) {
            remote.start(members, daemons.size(), remoteEvents);
        }
        for (DaemonStatus daemon : wave) {
            if (daemon.host().local()) {
                startInProcess(daemon);
            }
        }
    }

    /** Empty if nobody waits for this daemon to call back any more. */
    private Optional<CallBackWait> waitFor(int name) {
        return state == State.CALLING_BACK
                ? Optional.of(callBacks)
                : Optional.ofNullable(latecomers.get(name)).map(Latecomer::callBack);
    }

    private void onLatecomerSettled(DaemonStatus daemon) {
        if (daemon.hasFailed()) {
            losses.drop(daemon.name(), "it did not start");
            remote.dismiss(daemon.name());
            if (daemon.stage() == DaemonStatus.Stage.LOGIN) {
                remote.cut(daemon.name());
            }
        }
        Objects.requireNonNull(latecomers.remove(daemon.name())).waiting.forEach(Runnable::run);
    }

    private void startInProcess(DaemonStatus daemon) {
        int name = daemon.name();
        shutdown.onBegun(daemon);
        MemoryLink link = new MemoryLink(Messenger.LAUNCHER, name, loop);
        messenger.rml().attach(link);
        messenger.local().addEndpoint(name);
        new Daemon(
                        name,
                        daemons.size(),
                        loop,
                        ownMachine,
                        Optional.empty(),
                        messenger.local(),
                        failure -> shutdown.onEnded(name))
                .onLauncherLinked(link.farEnd(), Optional.empty());
    }

    private void onHello(DaemonStatus daemon, DaemonHello hello) {
        Optional<CallBackWait> wait = waitFor(daemon.name());
        if (wait.isPresent() && !daemon.hasFailed() && !daemon.isUp()) {
            LOG.debug("{} has called back as daemon {}", daemon.host().name(), daemon.name());
            daemon.onHello(hello);
            terminal.record(new Event.DaemonUp(
                    daemon.host().name(), daemon.loginTime().orElse(Duration.ZERO), daemon.javaStartTime()));
            remote.onUp(daemon.name());
            wait.get().onSettled(daemon);
        }
    }

    private void onAllSettled() {
        if (callBacks.anyFailed()) {
            enter(State.FAILED);
            listener.onStartFailed();
        } else {
            link();
        }
    }

    private void link() {
        state = State.LINKING;
        TreeBuilder builder = new TreeBuilder(daemons.plannedTree(), messenger, daemons::named, () -> {
            enter(State.READY);
            losses.onTreeBuilt();
            listener.onReady();
        });
        treeBuilder = builder;
        // A daemon's own dial gives up after one such time, and says so.
        linkDeadline = loop.schedule(
                config.callbackTimeout().multipliedBy(2),
                () -> drop(builder.awaited().get(0), "it neither linked to its parent nor said why not"));
        builder.start();
    }

    private void onReport(int source, ClusterReport report) {
        if (report instanceof ClusterReport.Leaving leaving) {
            drop(source, leaving.reason());
        } else if (report instanceof ClusterReport.WindingDown parting) {
            if (isOpen()) {
                listener.onTrouble(daemon(source), parting.reason());
            }
        } else if (report instanceof ClusterReport.Probed probed) {
            Objects.requireNonNull(probes.remove(source)).accept(probed.attempts());
        } else if (report instanceof ClusterReport.Adopted adopted) {
            whileLinking(builder -> builder.onAdopted(adopted.child()));
        } else if (report instanceof ClusterReport.Stranded stranded) {
            whileLinking(builder -> builder.onStranded(source, stranded.attempts()));
        }
    }

    private void whileLinking(Consumer<TreeBuilder> news) {
        if (state == State.LINKING && treeBuilder != null) {
            news.accept(treeBuilder);
        }
    }

    private void onLost(int name, String reason) {
        LOG.debug("lost daemon {}: {}", name, reason);
        // Before its hello, the end of its ssh or srun explains more than this can.
        if (daemon(name).isUp()) {
            remote.dismiss(name);
            listener.onTrouble(daemon(name), reason);
            listener.onGone(Names.of(List.of(name)));
        }
    }

    private boolean isOpen() {
        return state != State.CLOSING && state != State.CLOSED;
    }

    private void enter(State next) {
        LOG.debug("cluster: {} -> {}", state, next);
        state = next;
        callBacks.close();
        latecomers.values().forEach(latecomer -> latecomer.callBack.close());
        latecomers.clear();
        linkDeadline.cancel();
        nextProgress.cancel();
        terminal.endProgress();
    }

    private void showProgress(Duration waited) {
        terminal.showProgress(Stragglers.progress(waited, daemons.initial(), awaitedLinks()));
        nextProgress = loop.schedule(PROGRESS_PERIOD, () -> showProgress(waited.plus(PROGRESS_PERIOD)));
    }

    public String describeAwaited() {
        return Stragglers.describe(daemons.initial(), awaitedLinks()) + Stragglers.wordsSoFar(daemons.initial());
    }

    private List<DaemonStatus> awaitedLinks() {
        return treeBuilder == null
                ? List.of()
                : treeBuilder.awaited().stream().map(daemons::named).toList();
    }

    private final class RemoteEvents implements StartEvents {
        private final Map<Integer, Long> begunAtNs = new HashMap<>();

        @Override
        public void onBegun(int name) {
            DaemonStatus daemon = daemon(name);
            daemon.onBegun();
            shutdown.onBegun(daemon);
            begunAtNs.put(name, loop.nanoTime());
            waitFor(name).ifPresent(wait -> wait.onBegun(daemon));
        }

        @Override
        public void onProgress(int name, Progress progress) {
            if (progress.kind() == Progress.Kind.TRACE) {
                terminal.trace(progress.text());
            } else if (isOfInterest(name)) {
                LOG.debug("{}: {} {}", daemon(name).host().name(), progress.kind(), progress.text());
                daemon(name).onProgress(progress, Duration.ofNanos(loop.nanoTime() - begunAtNs.getOrDefault(name, 0L)));
                if (progress.kind() == Progress.Kind.EXIT && daemon(name).isUp()) {
                    losses.onExited(name, daemon(name).said(Progress.Kind.FAILED));
                }
            }
        }

        @Override
        public void onOtherLine(int name, String line) {
            LOG.debug("{} says: {}", daemon(name).host().name(), line);
            if (isOfInterest(name)) {
                daemon(name).onOtherLine(line);
            }
        }

        @Override
        public void onEnded(int name, int status) {
            DaemonStatus daemon = daemon(name);
            boolean wasAwaited = daemon.isAwaited();
            if (isOfInterest(name)) {
                daemon.onEnded(status);
            }
            if (wasAwaited) {
                waitFor(name).ifPresent(wait -> wait.onSettled(daemon));
            } else if (daemon.isUp() && !remote.daemonsOutliveTheirLogins()) {
                drop(name, "");
            }
            shutdown.onEnded(name);
        }

        @Override
        public void onLost(int name, String reason) {
            if (daemon(name).isUp()) {
                drop(name, reason);
            } else {
                onOtherLine(name, reason);
            }
        }

        @Override
        public void onLinked(Link link) {
            if (isOpen()
                    && state != State.FAILED
                    && daemons.has(link.peer())
                    && !daemon(link.peer()).hasFailed()
                    && !losses.isLost(link.peer())) {
                messenger.rml().attach(link);
            } else {
                link.close();
            }
        }

        @Override
        public void onUnable(int status, String why) {
            if (state == State.CALLING_BACK) {
                enter(State.FAILED);
                listener.onUnable(status, why);
            }
        }

        /** How a daemon that was given up on takes being told so is no part of why it failed. */
        private boolean isOfInterest(int name) {
            return !daemon(name).timedOut();
        }
    }

    private final class LinkFaults implements Rml.Listener {
        @Override
        public void onLost(int name, Link.Loss loss) {
            losses.onLinkLost(name, loss);
        }

        @Override
        public void onOrphaned(int name) {
            losses.onOrphaned(name);
        }

        @Override
        public void onOverflow(String problem) {
            listener.onUnable(ExitStatus.JRUN_FAILED, problem);
        }
    }

    /** Hears how a cluster fares, until it is closed. */
    public interface Listener {
        void onReady();

        /** Some daemons did not call back, and their {@link DaemonStatus}s say why. The rest are linked in a star. */
        void onStartFailed();

        void onUnable(int status, String why);

        /** A daemon that was up can no longer be relied on. {@code reason} is empty if it or its srun just ended. */
        void onTrouble(DaemonStatus daemon, String reason);

        /** Nothing more will be heard from these daemons. It follows {@link #onTrouble}. */
        void onGone(Names daemons);
    }
}
