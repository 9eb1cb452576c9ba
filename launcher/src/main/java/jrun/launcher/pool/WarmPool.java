package jrun.launcher.pool;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import jrun.daemon.ExitStatus;
import jrun.daemon.job.Machine;
import jrun.daemon.os.Signal;
import jrun.daemon.os.Trouble;
import jrun.launcher.Task;
import jrun.launcher.console.Terminal;
import jrun.launcher.control.Activity;
import jrun.launcher.control.ControlServer;
import jrun.launcher.control.ControlSocket;
import jrun.launcher.control.Served;
import jrun.launcher.job.Cause;
import jrun.launcher.job.JobRun;
import jrun.launcher.job.Jobs;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.UsageException;
import jrun.launcher.placement.Plan;
import jrun.launcher.report.Folding;
import jrun.launcher.report.StartContext;
import jrun.launcher.start.Enlistment;
import jrun.launcher.start.Pool;
import jrun.rml.EventLoop;
import jrun.rml.Names;
import org.jspecify.annotations.Nullable;

/**
 * {@code jrun --pool}: keeps daemons for as long as the user's command runs, and runs the jobs of every jrun under it.
 *
 * <pre>
 * STARTING -ready-&gt; SERVING -the command ended-&gt; ENDING_JOBS -none left-&gt; CLOSING
 * STARTING -any cause-&gt; CLOSING
 * </pre>
 */
public final class WarmPool implements Task, Served {
    private final Command.Pool command;
    private final Invocation invocation;
    private final Plan plan;
    private final Parts parts;
    private final Pool pool;
    private final Slots slots = new Slots();
    private final JobQueue queue;
    private Consumer<List<Cause>> done = causes -> {};
    private State state = State.STARTING;
    private @Nullable Door door;
    private @Nullable PoolCommand running;

    private enum State {
        STARTING,
        SERVING,
        ENDING_JOBS,
        CLOSING
    }

    /** What a pool needs of the process round it. */
    public record Parts(
            ControlServer control,
            Machine ownMachine,
            EventLoop loop,
            Terminal terminal,
            Supplier<StartContext> context) {}

    public WarmPool(
            Command.Pool command, Invocation invocation, Plan plan, Function<Pool.Listener, Pool> pools, Parts parts) {
        this.command = command;
        this.invocation = invocation;
        this.plan = plan;
        this.parts = parts;
        this.pool = pools.apply(new PoolEvents());
        this.queue = new JobQueue(
                slots, new Jobs(pool.messenger(), parts.loop), parts.loop, parts.context, invocation.environment());
    }

    @Override
    public void start(Consumer<List<Cause>> whenDone) {
        done = whenDone;
        pool.start(parts.ownMachine);
    }

    /** As for a shell, Ctrl-C is meant for whatever the command is running, which gets it from the terminal. */
    @Override
    public boolean endsOn(Signal signal) {
        return signal != Signal.INT || state != State.SERVING;
    }

    @Override
    public void interrupt(Signal signal) {
        if (state == State.STARTING) {
            close(List.of(new Cause.Interrupted(signal, " while waiting for " + pool.describeAwaited())));
        } else if (state == State.ENDING_JOBS) {
            queue.forEachRunning(JobRun::kill);
        } else if (running != null && endsOn(signal)) {
            running.end(signal, command.settings().killGrace());
        }
    }

    @Override
    public void fail(Cause cause) {
        if (state == State.STARTING) {
            close(List.of(cause));
        } else if (state == State.SERVING && cause instanceof Cause.Problem problem) {
            parts.terminal.say(problem.text());
        }
    }

    @Override
    public void forward(Signal signal) {
        queue.forEachRunning(job -> job.forward(signal));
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

    @Override
    public List<Activity> activities() {
        long id = ProcessHandle.current().pid();
        List<Activity> all = new ArrayList<>();
        all.add(new Activity(
                id,
                "pool",
                state == State.SERVING ? "running" : "ending",
                Optional.empty(),
                slots.total(),
                slots.hostNames(),
                parts.loop.nanoTime() / 1_000_000_000,
                invocation.arguments()));
        all.addAll(queue.activities(id));
        return all;
    }

    @Override
    public Optional<JobRun> job(long id) {
        return queue.running(id);
    }

    private void serve() throws IOException, UsageException {
        slots.open(pool.daemons(), plan.asPool(pool.facts()));
        ControlSocket socket = parts.control.open(this);
        door = new Door(socket.directory(), parts.loop, this::onArrival);
        running = new PoolCommand(command.words(), invocation, socket, parts.loop, this::onCommandEnded);
        state = State.SERVING;
    }

    private void onArrival(Client client) {
        if (state == State.SERVING) {
            queue.submit(client);
        } else {
            client.sendBack();
        }
    }

    private void onCommandEnded(int status) {
        state = State.ENDING_JOBS;
        Objects.requireNonNull(door).close();
        queue.endAll(
                new Cause.Problem(ExitStatus.JRUN_FAILED, "", "the pool's command has ended, and the pool with it"),
                () -> close(status == 0 ? List.of() : List.of(new Cause.CommandFailed(status))));
    }

    private void close(List<Cause> causes) {
        state = State.CLOSING;
        pool.close(() -> done.accept(causes));
    }

    /** Takes hosts out of the pool, and fails the jobs that have ranks on them. */
    private void retire(Names daemons, Enlistment culprit, String reason) {
        List<String> hosts = slots.retire(daemons);
        if (!hosts.isEmpty() && state == State.SERVING) {
            parts.terminal.say(Folding.hosts(hosts) + " left the pool: lost the daemon on "
                    + culprit.host().name() + (reason.isEmpty() ? "" : ": " + reason));
        }
        queue.forEachRunning(job -> {
            List<Integer> ranks = daemons.toList().stream()
                    .flatMap(daemon -> job.ranksOf(daemon).stream())
                    .toList();
            if (!ranks.isEmpty()) {
                job.stop(new Cause.DaemonLost(culprit, reason, ranks));
            }
        });
        queue.onSlotsLost();
    }

    private final class PoolEvents implements Pool.Listener {
        @Override
        public void onReady() {
            try {
                serve();
            } catch (UsageException e) {
                onUnable(e.status(), String.valueOf(e.getMessage()));
            } catch (IOException e) {
                onUnable(ExitStatus.JRUN_FAILED, "cannot open the pool: " + Trouble.describe(e));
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
            if (state == State.STARTING) {
                fail(new Cause.DaemonLost(daemon, reason, List.of()));
            } else {
                retire(pool.messenger().rml().tree().subtree(daemon.name()), daemon, reason);
            }
        }

        @Override
        public void onGone(Names daemons) {
            queue.forEachRunning(job -> job.onGone(daemons));
        }
    }
}
