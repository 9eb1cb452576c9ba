package jrun.launcher.client.pool;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Settings;
import jrun.launcher.client.Client;
import jrun.launcher.console.Terminal;
import jrun.launcher.control.Activity;
import jrun.launcher.control.ControlServer;
import jrun.launcher.control.ControlSocket;
import jrun.launcher.control.Served;
import jrun.launcher.report.StartContext;
import jrun.launcher.runtime.Background;
import jrun.launcher.runtime.Family;
import jrun.launcher.runtime.JobRuntime;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.runtime.job.CauseText;
import jrun.launcher.text.Folding;
import jrun.os.ErrorText;
import jrun.os.Signal;
import jrun.rml.EventLoop;
import org.jspecify.annotations.Nullable;

/**
 * {@code jrun --pool}: keeps daemons for as long as the user's command runs, and serves every jrun under it.
 *
 * <pre>
 * STARTING -ready-&gt; SERVING -the command ended-&gt; ENDING_JOBS -none left-&gt; CLOSING
 * STARTING -any cause-&gt; CLOSING
 * </pre>
 */
public final class PoolServer implements Client, Served, JobRuntime.Listener {
    private final Command.Pool command;
    private final Invocation invocation;
    private final ControlServer control;
    private final Terminal terminal;
    private final Parts parts;
    private final Set<PooledRun> clients = new LinkedHashSet<>();
    private Consumer<List<Cause>> done = causes -> {};
    private State state = State.STARTING;
    private @Nullable ClientAcceptor acceptor;
    private @Nullable PoolCommand running;
    private boolean hostsAreUp;
    private int commandStatus;

    private enum State {
        STARTING,
        SERVING,
        ENDING_JOBS,
        CLOSING
    }

    /** What the pool shares with its clients. */
    public record Parts(
            Settings settings,
            JobRuntime runtime,
            EventLoop loop,
            Background background,
            Map<String, String> environment,
            Supplier<StartContext> context) {}

    public PoolServer(
            Command.Pool command, Invocation invocation, ControlServer control, Terminal terminal, Parts parts) {
        this.command = command;
        this.invocation = invocation;
        this.control = control;
        this.terminal = terminal;
        this.parts = parts;
    }

    @Override
    public void start(Consumer<List<Cause>> whenDone) {
        done = whenDone;
        parts.runtime.start(this);
    }

    /** As for a shell, Ctrl-C is meant for whatever the command is running, which gets it from the terminal. */
    @Override
    public boolean endsOn(Signal signal) {
        return signal != Signal.INT || state != State.SERVING;
    }

    @Override
    public void interrupt(Signal signal) {
        if (state == State.STARTING) {
            fail(new Cause.Interrupted(
                    signal,
                    hostsAreUp
                            ? ""
                            : " while waiting for " + parts.runtime.cluster().describeAwaited()));
        } else if (state == State.ENDING_JOBS) {
            clients.forEach(client -> client.run().ifPresent(Family::kill));
        } else if (running != null && endsOn(signal)) {
            running.end(signal, command.settings().killGrace());
        }
    }

    @Override
    public void fail(Cause cause) {
        if (state == State.STARTING) {
            close(List.of(cause));
        } else if (state == State.SERVING && cause instanceof Cause.Problem problem) {
            terminal.say(problem.text());
        }
    }

    @Override
    public void onReady() {
        hostsAreUp = true;
        // Either outcome waits its turn behind a Ctrl-C that has come meanwhile, which the command would never get.
        try {
            ControlSocket socket = control.open(this);
            acceptor = new ClientAcceptor(socket.directory(), parts.loop, this::onArrival);
            parts.loop.execute(() -> startCommand(socket));
        } catch (IOException e) {
            parts.loop.execute(() -> cannotOpen(e));
        }
    }

    private void startCommand(ControlSocket socket) {
        if (state != State.STARTING) {
            return;
        }
        try {
            running = new PoolCommand(command.words(), invocation, socket, parts.loop, this::onCommandEnded);
            state = State.SERVING;
        } catch (IOException e) {
            cannotOpen(e);
        }
    }

    private void cannotOpen(IOException why) {
        fail(Cause.failure("cannot open the pool: " + ErrorText.describe(why)));
    }

    @Override
    public void onFailed(Cause cause) {
        fail(cause);
    }

    @Override
    public void onHostsLost(List<String> hosts, Cause.DaemonLost loss) {
        if (!hosts.isEmpty() && state == State.SERVING) {
            terminal.say(Folding.hosts(hosts) + " left the pool: " + CauseText.headline(loss, "what had started it"));
        }
    }

    @Override
    public List<Activity> activities() {
        long id = ProcessHandle.current().pid();
        List<Activity> all = new ArrayList<>();
        all.add(Activity.ofPool(
                id,
                state == State.SERVING,
                parts.runtime.resources().pool(),
                parts.loop.nanoTime(),
                invocation.arguments()));
        clients.forEach(client -> client.activity(id).ifPresent(all::add));
        return all;
    }

    @Override
    public Optional<Family> job(long id) {
        return clients.stream().filter(client -> client.id() == id).findFirst().flatMap(PooledRun::run);
    }

    private void onArrival(ClientConnection connection) {
        if (state != State.SERVING) {
            connection.sendBack();
            return;
        }
        PooledRun client = new PooledRun(connection, parts);
        clients.add(client);
        client.serve(() -> {
            clients.remove(client);
            closeIfIdle();
        });
    }

    private void onCommandEnded(int status) {
        state = State.ENDING_JOBS;
        commandStatus = status;
        Objects.requireNonNull(acceptor).close();
        List.copyOf(clients)
                .forEach(client -> client.evict(Cause.failure("the pool's command has ended, and the pool with it")));
        closeIfIdle();
    }

    private void closeIfIdle() {
        if (state == State.ENDING_JOBS && clients.isEmpty()) {
            close(commandStatus == 0 ? List.of() : List.of(new Cause.CommandFailed(commandStatus)));
        }
    }

    private void close(List<Cause> causes) {
        state = State.CLOSING;
        parts.runtime.close(causes, done);
    }
}
