package jrun.launcher;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.daemon.job.Machine;
import jrun.daemon.os.Signal;
import jrun.daemon.spec.JobSpec;
import jrun.daemon.spec.NodeFacts;
import jrun.launcher.console.Terminal;
import jrun.launcher.control.Activity;
import jrun.launcher.control.Served;
import jrun.launcher.job.Cause;
import jrun.launcher.job.JobRun;
import jrun.launcher.job.Jobs;
import jrun.launcher.options.Settings;
import jrun.launcher.options.UsageException;
import jrun.launcher.start.Enlistment;
import jrun.launcher.start.Pool;
import jrun.rml.EventLoop;
import jrun.rml.Names;
import org.jspecify.annotations.Nullable;

/** A plain run: a pool that runs one job. STARTING, then RUNNING unless the start fails, then CLOSING. */
final class SingleJob implements Task {
    private final Settings settings;
    private final Planner planner;
    private final Machine ownMachine;
    private final EventLoop loop;
    private final Terminal terminal;
    private final Pool pool;
    private Consumer<List<Cause>> done = causes -> {};
    private State state = State.STARTING;
    private @Nullable JobRun job;
    private int size;
    private boolean makingFiles;

    private enum State {
        STARTING,
        RUNNING,
        CLOSING
    }

    SingleJob(
            Settings settings,
            Planner planner,
            Function<Pool.Listener, Pool> pools,
            Machine ownMachine,
            EventLoop loop,
            Terminal terminal) {
        this.settings = settings;
        this.planner = planner;
        this.ownMachine = ownMachine;
        this.loop = loop;
        this.terminal = terminal;
        this.pool = pools.apply(new PoolEvents());
    }

    @Override
    public void start(Consumer<List<Cause>> whenDone) {
        done = whenDone;
        if (settings.timeout().isPresent()) {
            loop.schedule(settings.timeout().get(), this::onTimeLimit);
        }
        pool.start(ownMachine);
    }

    @Override
    public void interrupt(Signal signal) {
        if (job != null) {
            job.interrupt(signal);
        } else {
            terminal.hurry();
            fail(new Cause.Interrupted(signal, whileWaiting()));
        }
    }

    @Override
    public void fail(Cause cause) {
        if (state == State.STARTING) {
            List<Cause> causes = new ArrayList<>(List.of(cause));
            if (!(cause instanceof Cause.StartFailed) && pool.daemons().stream().anyMatch(Enlistment::hasFailed)) {
                causes.add(new Cause.StartFailed(
                        pool.daemons().stream().filter(Enlistment::hasFailed).toList()));
            }
            close(causes);
        } else if (state == State.RUNNING && job != null) {
            job.stop(cause);
        }
    }

    @Override
    public void forward(Signal signal) {
        if (job != null) {
            job.forward(signal);
        } else if (signal != Signal.STOP && signal != Signal.CONT) {
            terminal.say(signal + " came before any rank had started, and was not passed on");
        }
    }

    @Override
    public void suspend(Runnable ready) {
        forward(Signal.STOP);
        pool.messenger().rml().pause(ready);
    }

    @Override
    public void resume() {
        pool.messenger().rml().resume();
        forward(Signal.CONT);
    }

    /** How this job shows itself to {@code --ps}. */
    Served served(List<String> arguments) {
        long id = ProcessHandle.current().pid();
        List<String> hosts =
                pool.daemons().stream().map(daemon -> daemon.host().name()).toList();
        return new Served() {
            @Override
            public List<Activity> activities() {
                String label =
                        state == State.STARTING ? "starting" : job == null || job.isEnding() ? "ending" : "running";
                long seconds = loop.nanoTime() / 1_000_000_000;
                return List.of(new Activity(id, "job", label, Optional.empty(), size, hosts, seconds, arguments));
            }

            @Override
            public Optional<JobRun> job(long wanted) {
                return Optional.ofNullable(state == State.RUNNING && wanted == id ? job : null);
            }
        };
    }

    private void launch(JobSpec spec) {
        if (state != State.STARTING) {
            return;
        }
        Map<String, Integer> daemonByHost = new HashMap<>();
        for (Enlistment daemon : pool.daemons()) {
            daemonByHost.put(daemon.host().name(), daemon.name());
        }
        size = spec.ranks().size();
        state = State.RUNNING;
        job = new Jobs(pool.messenger(), loop)
                .launch(spec, host -> Objects.requireNonNull(daemonByHost.get(host)), settings, terminal, this::close);
    }

    private void onTimeLimit() {
        Duration limit = settings.timeout().orElseThrow();
        if (job != null) {
            job.onTimeLimit(limit);
        } else {
            terminal.hurry();
            fail(new Cause.TimeLimit(limit, whileWaiting()));
        }
    }

    private String whileWaiting() {
        return " while waiting for " + (makingFiles ? "the output files to be made" : pool.describeAwaited());
    }

    private void close(List<Cause> causes) {
        state = State.CLOSING;
        pool.close(() -> done.accept(causes));
    }

    private final class PoolEvents implements Pool.Listener {
        @Override
        public void onReady() {
            makingFiles = true;
            try {
                planner.plan(pool.facts(), SingleJob.this::launch, this::onRefused);
            } catch (UsageException e) {
                onRefused(e);
            }
        }

        private void onRefused(UsageException refusal) {
            onUnable(refusal.status(), String.valueOf(refusal.getMessage()));
        }

        @Override
        public void onStartFailed() {
            fail(new Cause.StartFailed(pool.daemons()));
        }

        @Override
        public void onUnable(int status, String why) {
            fail(new Cause.Problem(status, "", why));
        }

        @Override
        public void onTrouble(Enlistment daemon, String reason) {
            fail(new Cause.DaemonLost(daemon, reason, job == null ? List.of() : job.ranksOf(daemon.name())));
        }

        @Override
        public void onGone(Names daemons) {
            if (job != null) {
                job.onGone(daemons);
            }
        }
    }

    /** The last step of planning, which has to wait until the hosts have said what they have. */
    interface Planner {
        /** It may go on after it returns, to make the files for the output. */
        void plan(List<NodeFacts> facts, Consumer<JobSpec> ready, Consumer<UsageException> refused)
                throws UsageException;
    }
}
