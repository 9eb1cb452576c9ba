package jrun.launcher.start;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jrun.daemon.Daemon;
import jrun.daemon.ExitStatus;
import jrun.daemon.boot.Bootstrap.Recruit;
import jrun.daemon.boot.Progress;
import jrun.daemon.job.Machine;
import jrun.daemon.message.Hello;
import jrun.daemon.message.Messenger;
import jrun.daemon.message.PoolOrder;
import jrun.daemon.message.PoolReport;
import jrun.daemon.message.Tag;
import jrun.daemon.spec.NodeFacts;
import jrun.launcher.console.Event;
import jrun.launcher.console.Terminal;
import jrun.oob.Link;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import jrun.rml.MemoryLink;
import jrun.rml.Names;
import jrun.rml.Rml;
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
 */
public final class Pool {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    private static final Duration QUIET_WAIT = Duration.ofSeconds(3);
    private static final Duration PROGRESS_PERIOD = Duration.ofSeconds(1);

    private final PoolConfig config;
    private final EventLoop loop;
    private final Remote remote;
    private final Terminal terminal;
    private final Listener listener;
    private final Messenger messenger;
    private final Roster roster;
    private final RollCall rollCall;
    private final Dismissal dismissal;
    private final Set<Integer> lost = new HashSet<>();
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

    public Pool(PoolConfig config, EventLoop loop, Remote remote, Terminal terminal, Listener listener) {
        this.config = config;
        this.loop = loop;
        this.remote = remote;
        this.terminal = terminal;
        this.listener = listener;
        this.roster = new Roster(config);
        this.rollCall = new RollCall(config, loop, remote, this::onRollCalled);
        this.dismissal = new Dismissal(loop, remote);
        this.messenger = new Messenger(new Rml<>(Messenger.LAUNCHER, roster.size(), Tag.class, loop, new LinkFaults()));
        messenger.receiveAlways(PoolReport.class, this::onReport);
    }

    public Messenger messenger() {
        return messenger;
    }

    /** In the order of the hosts. */
    public List<Enlistment> daemons() {
        return roster.all();
    }

    /** What each host has, in their order, once the pool is ready. */
    public List<NodeFacts> facts() {
        List<NodeFacts> facts = new ArrayList<>();
        for (Enlistment daemon : roster.all()) {
            facts.add(daemon.hello().orElseThrow().facts());
        }
        return facts;
    }

    public Enlistment daemon(int name) {
        return roster.named(name);
    }

    /** Starts the daemons. The launcher's own host, if it is one of the hosts, is served in this process. */
    public void start(Machine ownMachine) {
        for (Enlistment daemon : roster.all()) {
            messenger.receiveOnce(daemon.name(), Hello.class, (source, hello) -> onHello(daemon, hello));
        }
        List<Recruit> recruits = roster.recruits();
        if (!recruits.isEmpty()) {
            remote.start(recruits, roster.size(), new RemoteEvents());
        }
        for (Enlistment daemon : roster.all()) {
            if (daemon.host().local()) {
                startInProcess(daemon, ownMachine);
            }
        }
        nextProgress = loop.schedule(QUIET_WAIT, () -> showProgress(QUIET_WAIT));
    }

    /** Ends every daemon, within a deadline. Call it once. */
    public void close(Runnable done) {
        enter(State.CLOSING);
        messenger.broadcast(Names.range(1, roster.size()), new PoolOrder.Shutdown());
        dismissal.await(lost, () -> {
            enter(State.CLOSED);
            messenger.rml().close();
            done.run();
        });
    }

    private void startInProcess(Enlistment daemon, Machine machine) {
        int name = daemon.name();
        dismissal.onBegun(daemon);
        MemoryLink link = new MemoryLink(Messenger.LAUNCHER, name, loop);
        messenger.rml().attach(link);
        new Daemon(name, roster.size(), loop, machine, Optional.empty(), grievance -> dismissal.onEnded(name))
                .onLauncherLinked(link.farEnd(), Optional.empty());
    }

    private void onHello(Enlistment daemon, Hello hello) {
        if (state == State.CALLING_BACK && !daemon.hasFailed()) {
            LOG.debug("{} has called back as daemon {}", daemon.host().name(), daemon.name());
            daemon.onHello(hello);
            terminal.record(new Event.DaemonUp(
                    daemon.host().name(), daemon.loginTime().orElse(Duration.ZERO), daemon.javaStartTime()));
            rollCall.onSettled(daemon);
        }
    }

    private void onRollCalled() {
        if (rollCall.anyFailed()) {
            enter(State.FAILED);
            listener.onStartFailed();
        } else {
            link();
        }
    }

    private void link() {
        state = State.LINKING;
        TreeBuilder builder = new TreeBuilder(roster.plannedTree(), messenger, roster::named, () -> {
            enter(State.READY);
            listener.onReady();
        });
        treeBuilder = builder;
        // A daemon's own dial gives up after one such time, and says so.
        linkDeadline = loop.schedule(
                config.callbackTimeout().multipliedBy(2),
                () -> onLost(builder.awaited().get(0), "it neither linked to its parent nor said why not"));
        builder.start();
    }

    private void onReport(int source, PoolReport report) {
        if (report instanceof PoolReport.Lost loss) {
            onLost(loss.daemon(), loss.reason());
        } else if (report instanceof PoolReport.WindingDown parting) {
            if (isOpen()) {
                listener.onTrouble(daemon(source), parting.reason());
            }
        } else if (report instanceof PoolReport.Probed probed) {
            listener.onProbed(source, probed);
        } else if (state == State.LINKING && treeBuilder != null) {
            treeBuilder.onReport(source, report);
        }
    }

    private void onLost(int name, String reason) {
        if (isOpen() && !lost.contains(name)) {
            LOG.debug("lost daemon {}: {}", name, reason);
            Names subtree = messenger.rml().tree().subtree(name);
            lost.addAll(subtree.toList());
            // Before its hello, the end of its ssh or srun explains more than this can.
            if (daemon(name).stage() == Enlistment.Stage.UP) {
                listener.onTrouble(daemon(name), reason);
                listener.onGone(subtree);
            }
        }
    }

    private boolean isOpen() {
        return state != State.CLOSING && state != State.CLOSED;
    }

    private void enter(State next) {
        LOG.debug("pool: {} -> {}", state, next);
        state = next;
        rollCall.close();
        linkDeadline.cancel();
        nextProgress.cancel();
        terminal.endProgress();
    }

    private void showProgress(Duration waited) {
        terminal.showProgress(Stragglers.progress(waited, roster.all(), awaitedLinks()));
        nextProgress = loop.schedule(PROGRESS_PERIOD, () -> showProgress(waited.plus(PROGRESS_PERIOD)));
    }

    public String describeAwaited() {
        return Stragglers.describe(roster.all(), awaitedLinks()) + Stragglers.wordsSoFar(roster.all());
    }

    private List<Enlistment> awaitedLinks() {
        return treeBuilder == null
                ? List.of()
                : treeBuilder.awaited().stream().map(roster::named).toList();
    }

    private final class RemoteEvents implements Remote.Events {
        private final Map<Integer, Long> begunAtNs = new HashMap<>();

        @Override
        public void onBegun(int name) {
            Enlistment daemon = daemon(name);
            daemon.onBegun();
            dismissal.onBegun(daemon);
            begunAtNs.put(name, loop.nanoTime());
            if (state == State.CALLING_BACK) {
                rollCall.onBegun(daemon);
            }
        }

        @Override
        public void onProgress(int name, Progress progress) {
            if (progress.kind() == Progress.Kind.TRACE) {
                terminal.trace(progress.text());
            } else if (isOfInterest(name)) {
                LOG.debug("{}: {} {}", daemon(name).host().name(), progress.kind(), progress.text());
                daemon(name).onProgress(progress, Duration.ofNanos(loop.nanoTime() - begunAtNs.getOrDefault(name, 0L)));
            }
        }

        @Override
        public void onChatter(int name, String line) {
            LOG.debug("{} says: {}", daemon(name).host().name(), line);
            if (isOfInterest(name)) {
                daemon(name).onChatter(line);
            }
        }

        @Override
        public void onEnded(int name, int status) {
            Enlistment daemon = daemon(name);
            boolean wasAwaited = daemon.isAwaited();
            if (isOfInterest(name)) {
                daemon.onEnded(status);
            }
            if (state == State.CALLING_BACK && wasAwaited) {
                rollCall.onSettled(daemon);
            } else if (isOpen() && endedWithoutAWord(daemon)) {
                // The daemon may still be alive and linked, and then it ends its ranks in good order.
                listener.onTrouble(daemon, "");
            }
            dismissal.onEnded(name);
        }

        @Override
        public void onLinked(Link link) {
            if (state == State.CALLING_BACK
                    && roster.has(link.peer())
                    && !daemon(link.peer()).hasFailed()) {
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

        /** One that said why it gave up may only have lost its parent, whose loss is reported through the tree. */
        private boolean endedWithoutAWord(Enlistment daemon) {
            return daemon.stage() == Enlistment.Stage.UP
                    && daemon.said(Progress.Kind.FAILED).isEmpty();
        }

        /** How a daemon that was given up on takes being told so is no part of why it failed. */
        private boolean isOfInterest(int name) {
            return !daemon(name).timedOut();
        }
    }

    private final class LinkFaults implements Rml.Listener {
        @Override
        public void onLost(int neighbour, String reason) {
            Pool.this.onLost(neighbour, reason);
        }

        @Override
        public void onOverflow(String problem) {
            listener.onUnable(ExitStatus.JRUN_FAILED, problem);
        }
    }

    /** Hears how a pool fares, until it is closed. */
    public interface Listener {
        void onReady();

        /** Some daemons did not call back, and their {@link Enlistment}s say why. The rest are linked in a star. */
        void onStartFailed();

        void onUnable(int status, String why);

        /** A daemon that was up can no longer be relied on. {@code reason} is empty if its ssh or srun just ended. */
        void onTrouble(Enlistment daemon, String reason);

        /** Nothing more will be heard from these daemons. It follows {@link #onTrouble}. */
        void onGone(Names daemons);

        default void onProbed(int daemon, PoolReport.Probed result) {}
    }
}
