package jrun.launcher;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.daemon.job.Machine;
import jrun.daemon.message.JobOrder;
import jrun.daemon.message.JobReport;
import jrun.daemon.message.Tag;
import jrun.daemon.os.Signal;
import jrun.daemon.spec.JobSpec;
import jrun.daemon.spec.NodeFacts;
import jrun.launcher.console.Terminal;
import jrun.launcher.job.Cause;
import jrun.launcher.job.JobRun;
import jrun.launcher.options.Settings;
import jrun.launcher.options.UsageException;
import jrun.launcher.start.Enlistment;
import jrun.launcher.start.Pool;
import jrun.net.Entropy;
import jrun.rml.EventLoop;
import jrun.rml.Names;
import jrun.rml.Rml;
import org.jspecify.annotations.Nullable;

/** A plain run: a pool that runs one job. STARTING, then RUNNING unless the start fails, then CLOSING. */
final class SingleJob implements Task {
    private static final int JOB = 1;

    private final Settings settings;
    private final Planner planner;
    private final Machine ownMachine;
    private final EventLoop loop;
    private final Terminal terminal;
    private final Pool pool;
    private Consumer<List<Cause>> done = causes -> {};
    private State state = State.STARTING;
    private @Nullable JobRun job;
    private boolean ending;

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
        terminal.hurry();
        if (ending && job != null) {
            job.kill();
        }
        fail(new Cause.Interrupted(signal, state == State.STARTING ? whileWaiting() : ""));
    }

    @Override
    public void fail(Cause cause) {
        ending |= cause instanceof Cause.Interrupted;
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

    private void launch() throws UsageException {
        List<NodeFacts> facts = new ArrayList<>();
        for (Enlistment daemon : pool.daemons()) {
            facts.add(daemon.hello().orElseThrow().facts());
        }
        JobSpec spec = planner.plan(facts);
        List<Integer> daemons = new ArrayList<>();
        for (Enlistment daemon : pool.daemons()) {
            daemons.add(spec.ranks().ranksOn(daemons.size()).length == 0 ? JobOrder.Launch.UNUSED : daemon.name());
        }
        JobOrder.Launch launch =
                new JobOrder.Launch(JOB, Entropy.hex(12), spec, daemons, settings.killGrace(), settings.stallNotice());
        JobRun run = new JobRun(launch, settings.keepGoing(), pool.messenger(), loop, terminal, this::close);
        job = run;
        state = State.RUNNING;
        pool.messenger().receiveAlways(JobReport.class, run::onReport);
        pool.messenger().rml().receiveGathers(Tag.FENCE, new Rml.GatherHandler() {
            @Override
            public void onGathered(int group, int round, byte[] parts) {
                run.onFenceGathered(parts);
            }

            @Override
            public void onOverflow(int group, int round) {
                run.onFenceOverflowed();
            }
        });
        run.start();
    }

    private void onTimeLimit() {
        Duration limit = settings.timeout().orElseThrow();
        if (state == State.STARTING) {
            fail(new Cause.TimeLimit(limit, whileWaiting()));
        } else if (state == State.RUNNING && job != null) {
            job.describe(ranks -> fail(new Cause.TimeLimit(limit, ranks)));
        }
        terminal.hurry();
    }

    private String whileWaiting() {
        return " while waiting for " + pool.describeAwaited();
    }

    private void close(List<Cause> causes) {
        state = State.CLOSING;
        pool.close(() -> done.accept(causes));
    }

    private final class PoolEvents implements Pool.Listener {
        @Override
        public void onReady() {
            try {
                launch();
            } catch (UsageException e) {
                onUnable(e.status(), String.valueOf(e.getMessage()));
            }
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
        JobSpec plan(List<NodeFacts> facts) throws UsageException;
    }
}
