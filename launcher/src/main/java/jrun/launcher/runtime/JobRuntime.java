package jrun.launcher.runtime;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cluster.Cluster;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.console.Terminal;
import jrun.launcher.plan.JobPlan;
import jrun.launcher.plan.Plan;
import jrun.launcher.plan.Resources;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.runtime.job.RunningJobs;
import jrun.os.Signal;
import jrun.os.hardware.NodeFacts;
import jrun.rml.EventLoop;
import jrun.rml.Names;
import jrun.start.Host;
import org.jspecify.annotations.Nullable;

/**
 * Runs any number of jobs on one cluster. Its clients differ only in what they {@link #submit}.
 * All calls and callbacks are on the event loop.
 */
public final class JobRuntime {
    /** For Slurm's TERM to reach all nodes of a step, and word of it the launcher. */
    private static final Duration TERM_SPREAD = Duration.ofSeconds(3);

    private final Plan plan;
    private final EventLoop loop;
    private final Background background;
    private final Events events = new Events();
    private final Cluster cluster;
    private final RunningJobs running;
    private final Set<SubmittedJob> jobs = new LinkedHashSet<>();
    private Listener listener = cause -> {};

    /** There is one from when the cluster is ready. */
    private @Nullable JobQueue queue;

    private Duration replacementWait = Duration.ZERO;
    private long arrivals;
    private boolean closed;

    /** Hears how the cluster fares, until it is closed. */
    public interface Listener {
        default void onReady() {}

        /** Jobs that were waiting may have been launched. */
        default void onQueueAdvanced() {}

        /** The cluster cannot start, or has met trouble that is no single job's. */
        void onFailed(Cause cause);

        /** A spawn wanted these hosts of the reserve, and will have to do without them. */
        default void onReserveFailed(Cause.StartFailed failure) {}

        /** The jobs that had ranks on these hosts are ending. The others, and later ones, can do without them. */
        default void onHostsLost(List<String> hosts, Cause.DaemonLost loss) {
            onFailed(loss);
        }
    }

    /** The plan gives the hosts and their slots. */
    public JobRuntime(Plan plan, Function<Cluster.Listener, Cluster> clusters, EventLoop loop, Background background) {
        this.plan = plan;
        this.loop = loop;
        this.background = background;
        this.cluster = clusters.apply(events);
        this.running = new RunningJobs(cluster.messenger(), cluster.longestOutage(), loop);
    }

    /** Starts the daemons. */
    public void start(Listener client) {
        listener = client;
        cluster.start();
    }

    /**
     * Runs a job when the cluster is ready and has slots for it. Once nothing of it is left, {@code done} hears what
     * ended it: nothing, if it succeeded.
     */
    public SubmittedJob submit(JobPlan job, Terminal terminal, Consumer<List<Cause>> done) {
        return submit(job, terminal, (restart, next) -> {}, done);
    }

    /** The same, for a client that tells the user of restarts. */
    public SubmittedJob submit(JobPlan job, Terminal terminal, Restart.Listener restarts, Consumer<List<Cause>> done) {
        SubmittedJob submitted = new SubmittedJob(arrivals++, job, terminal, events, restarts, done);
        jobs.add(submitted);
        if (queue != null) {
            queue.add(submitted);
        }
        return submitted;
    }

    public Cluster cluster() {
        return cluster;
    }

    /** From now on, a restart that has lost hosts waits so long for {@link #addReplacement}. */
    public void expectReplacements(Duration wait) {
        replacementWait = wait;
    }

    /** Starts a daemon on a host that has come in the place of a lost one. */
    public void addReplacement(Host host) {
        if (queue == null || closed) {
            return;
        }
        JobQueue open = queue;
        DaemonStatus daemon = cluster.addReplacement(host);
        cluster.startFromReserve(List.of(daemon), () -> {
            if (daemon.hasFailed()) {
                listener.onReserveFailed(new Cause.StartFailed(List.of(daemon)));
                return;
            }
            try {
                NodeFacts facts = daemon.hello().orElseThrow().facts();
                open.ledger().add(daemon, facts, plan.slotsOf(host.name(), facts));
                jobs.stream().filter(SubmittedJob::awaitsReplacement).forEach(open::add);
                events.onChanged();
            } catch (UsageException e) {
                listener.onFailed(Cause.of(e));
            }
        });
    }

    /** All the hosts and slots that are left, once the cluster is ready. */
    public Resources resources() {
        return Objects.requireNonNull(queue).ledger().whole();
    }

    /** Passes a signal on to the ranks of every job. */
    public void forward(Signal signal) {
        jobs.forEach(job -> job.forward(signal));
    }

    /** Stops the ranks and warns the daemons; this process may stop itself when {@code ready} runs. */
    public void suspend(Runnable ready) {
        forward(Signal.STOP);
        cluster.messenger().rml().pause(ready);
    }

    public void resume() {
        cluster.messenger().rml().resume();
        forward(Signal.CONT);
    }

    /** Ends the daemons, and gives {@code done} these causes, with any hosts that had failed to start by then. */
    public void close(List<Cause> causes, Consumer<List<Cause>> done) {
        if (closed) {
            return;
        }
        closed = true;
        List<Cause> all = new ArrayList<>(causes);
        if (!causes.isEmpty() && !(causes.get(0) instanceof Cause.StartFailed)) {
            List<DaemonStatus> failed =
                    cluster.daemons().stream().filter(DaemonStatus::hasFailed).toList();
            if (!failed.isEmpty()) {
                all.add(new Cause.StartFailed(failed));
            }
        }
        cluster.close(() -> done.accept(all));
    }

    private final class Events implements Cluster.Listener, SubmittedJob.Owner {
        @Override
        public void onReady() {
            try {
                List<DaemonStatus> all = new ArrayList<>(cluster.daemons());
                all.addAll(cluster.reserve());
                JobQueue opened = new JobQueue(new Ledger(plan.resources(cluster.facts()), all));
                queue = opened;
                jobs.forEach(opened::add);
                listener.onReady();
            } catch (UsageException e) {
                listener.onFailed(Cause.of(e));
            }
        }

        @Override
        public void onStartFailed() {
            listener.onFailed(new Cause.StartFailed(cluster.daemons()));
        }

        @Override
        public void onUnable(int status, String why) {
            listener.onFailed(new Cause.Problem(status, "", why));
        }

        @Override
        public void onTrouble(DaemonStatus daemon, String reason) {
            Cause.DaemonLost loss = new Cause.DaemonLost(daemon, reason, List.of());
            if (queue == null) {
                listener.onFailed(loss);
                return;
            }
            List<String> hosts = queue.ledger().retire(Names.of(List.of(daemon.name())));
            running.all().forEach(job -> job.onLost(daemon, reason));
            listener.onHostsLost(hosts, loss);
            onChanged();
        }

        @Override
        public void onGone(Names daemons) {
            running.all().forEach(job -> job.onGone(daemons));
        }

        @Override
        public EventLoop loop() {
            return loop;
        }

        @Override
        public Background background() {
            return background;
        }

        @Override
        public Ledger ledger() {
            return Objects.requireNonNull(queue).ledger();
        }

        @Override
        public RunningJobs running() {
            return running;
        }

        @Override
        public void startFromReserve(List<DaemonStatus> daemons, Runnable settled) {
            cluster.startFromReserve(daemons, () -> {
                try {
                    List<DaemonStatus> failed = ledger().admit(plan.resources(cluster.facts()));
                    if (!failed.isEmpty()) {
                        listener.onReserveFailed(new Cause.StartFailed(failed));
                    }
                    settled.run();
                } catch (UsageException e) {
                    listener.onFailed(Cause.of(e));
                }
            });
        }

        @Override
        public String describeAwaitedHosts() {
            return cluster.describeAwaited();
        }

        /** Later, so that a client that ends several jobs does not see the next one start in between. */
        @Override
        public void onChanged() {
            loop.execute(() -> {
                if (queue != null && !closed) {
                    queue.advance();
                    listener.onQueueAdvanced();
                }
            });
        }

        @Override
        public void onRestart(SubmittedJob job, Restart restart, Set<Integer> unconfirmed) {
            for (DaemonStatus daemon : cluster.daemons()) {
                if (unconfirmed.contains(daemon.name())) {
                    restart.awaitVacated(daemon.name(), daemon.host().name());
                    cluster.drop(daemon.name(), "it did not confirm the end of a job");
                    cluster.whenVacated(daemon.name(), job.killGrace(), () -> job.onVacated(daemon.name()));
                }
            }
            Objects.requireNonNull(queue).add(job);
        }

        @Override
        public Duration replacementWait() {
            return ledger().daemons().size() < plan.hosts().size() ? replacementWait : Duration.ZERO;
        }

        @Override
        public void planAgain(SubmittedJob job) {
            Objects.requireNonNull(queue).add(job);
        }

        @Override
        public void retireTerminatedHosts(Consumer<Boolean> anySpared) {
            loop.schedule(TERM_SPREAD, () -> {
                Ledger ledger = ledger();
                Set<Integer> terminated = running.terminated();
                boolean spared = ledger.daemons().stream()
                        .anyMatch(daemon -> !daemon.host().local() && !terminated.contains(daemon.name()));
                if (spared) {
                    ledger.retire(Names.of(terminated));
                }
                anySpared.accept(spared);
            });
        }

        @Override
        public void onEnded(SubmittedJob job) {
            jobs.remove(job);
            if (queue != null) {
                queue.remove(job);
                onChanged();
            }
        }
    }
}
