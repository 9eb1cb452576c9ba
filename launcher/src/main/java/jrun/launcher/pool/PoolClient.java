package jrun.launcher.pool;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.daemon.ExitStatus;
import jrun.daemon.Release;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Signal;
import jrun.launcher.Task;
import jrun.launcher.console.Console;
import jrun.launcher.control.Connection;
import jrun.launcher.control.ControlSocket;
import jrun.launcher.control.Reply;
import jrun.launcher.control.Request;
import jrun.launcher.job.Cause;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.UsageException;
import jrun.launcher.report.Outcome;
import jrun.rml.EventLoop;

/**
 * A jrun under {@code jrun --pool}. It hands its whole invocation to the pool, whose JVM is warm, and then serves as
 * the job's terminal.
 */
public final class PoolClient implements Task, Connection.Listener<Reply> {
    public static final String POOL_VARIABLE = "JRUN_POOL";

    /**
     * After a second interrupt. The pool gives up on its hosts sooner, so only a pool that is itself stuck gets here.
     */
    private static final Duration LAST_PATIENCE = Duration.ofSeconds(10);

    private final Connection<Request> pool;
    private final Reply first;
    private final EventLoop loop;
    private final Console console;
    private Consumer<List<Cause>> done = causes -> {};
    private Outcome outcome = Outcome.SUCCESS;
    private boolean interrupted;
    private boolean ended;

    public PoolClient(Submitted submitted, EventLoop loop, Console console) {
        this.pool = new Connection<>(submitted.socket);
        this.first = submitted.firstReply;
        this.loop = loop;
        this.console = console;
    }

    /** A job that the pool has taken or refused. */
    public record Submitted(SocketChannel socket, Reply firstReply) {}

    /** Returns nothing if the command is no job, and so is this process's own to carry out. */
    public static Optional<Submitted> submit(Invocation invocation) throws IOException {
        // A rank that ran jrun in the pool would wait for the slots that it holds itself.
        Map<String, String> environment = new LinkedHashMap<>(invocation.environment());
        String directory = OsText.resolve("/", String.valueOf(environment.remove(POOL_VARIABLE)));
        Invocation job = invocation.withEnvironment(environment);
        SocketChannel socket = new ControlSocket(OsText.path(directory)).connect();
        Connection.send(
                socket,
                new Request.Submit(Release.version(), ProcessHandle.current().pid(), job));
        Reply reply = Connection.receive(socket, Reply.class);
        if (reply instanceof Reply.NotAJob) {
            socket.close();
            return Optional.empty();
        }
        return Optional.of(new Submitted(socket, reply));
    }

    /** The pool has put its causes in words already. */
    public Outcome verdict(List<Cause> causes) {
        if (causes.get(0) instanceof Cause.Problem problem) {
            return Outcome.of(problem);
        } else if (causes.get(0) instanceof Cause.Interrupted late) {
            return new Outcome(late.status(), "interrupted", List.of("interrupted by " + late.signal()));
        }
        return outcome;
    }

    @Override
    public void start(Consumer<List<Cause>> whenDone) {
        done = whenDone;
        onMessage(first);
        pool.listen(Reply.class, loop, this);
    }

    @Override
    public void interrupt(Signal signal) {
        console.hurry();
        pool.send(new Request.Interrupt(signal));
        if (interrupted) {
            loop.schedule(LAST_PATIENCE, () -> end(List.of(new Cause.Interrupted(signal, ""))));
        }
        interrupted = true;
    }

    @Override
    public void fail(Cause cause) {
        if (cause instanceof Cause.Problem problem) {
            pool.send(new Request.Fail(problem.status(), problem.text()));
        }
    }

    @Override
    public void forward(Signal signal) {
        pool.send(new Request.Forward(signal));
    }

    @Override
    public void suspend(Runnable ready) {
        forward(Signal.STOP);
        pool.whenSent(() -> loop.execute(ready));
    }

    @Override
    public void resume() {
        forward(Signal.CONT);
    }

    @Override
    public void onMessage(Reply reply) {
        if (reply instanceof Reply.Output output) {
            console.writeFormatted(output.stream(), output.data(), () -> pool.send(new Request.Written()));
        } else if (reply instanceof Reply.ReadInput) {
            console.read(data -> pool.send(new Request.Input(data)));
        } else if (reply instanceof Reply.Say say) {
            console.say(say.text());
        } else if (reply instanceof Reply.Listing listing) {
            console.list(listing.text());
        } else if (reply instanceof Reply.Happened happened) {
            console.record(happened.event());
        } else if (reply instanceof Reply.Hurry) {
            console.hurry();
        } else if (reply instanceof Reply.Accepted accepted) {
            onAccepted(accepted);
        } else if (reply instanceof Reply.Done last) {
            outcome = last.outcome();
            end(outcome.isSuccess() ? List.of() : List.of(new Cause.CommandFailed(outcome.status())));
        }
    }

    @Override
    public void onClosed() {
        end(List.of(
                new Cause.Problem(ExitStatus.JRUN_FAILED, "", "lost the pool, whose jrun has ended or was killed")));
    }

    private void onAccepted(Reply.Accepted accepted) {
        try {
            console.startRecording(accepted.recording());
        } catch (UsageException e) {
            fail(new Cause.Problem(e.status(), "", String.valueOf(e.getMessage())));
        }
    }

    private void end(List<Cause> causes) {
        if (!ended) {
            ended = true;
            pool.abort();
            done.accept(causes);
        }
    }
}
