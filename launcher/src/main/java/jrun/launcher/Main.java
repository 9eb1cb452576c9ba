package jrun.launcher;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.UsageException;
import jrun.launcher.client.CommandSession;
import jrun.launcher.client.inspect.Inspection;
import jrun.launcher.client.pool.ClientAcceptor;
import jrun.launcher.control.ControlSocket;
import jrun.launcher.plan.Plan;
import jrun.launcher.rendezvous.Leader;
import jrun.launcher.rendezvous.Rendezvous;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.Installation;
import jrun.os.OsText;
import jrun.os.Self;
import jrun.os.Tracing;
import jrun.start.Preload;

/** The {@code jrun} command, as {@code bin/jrun} starts it. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Preload.begin();
        // The wardens and the daemons clean up after a launcher that dies, so it need not try to.
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, failure) -> exit(ExitStatus.JRUN_FAILED, ErrorText.describe(failure)));
        try {
            Invocation invocation = invocation(arguments.length);
            PlanningWatch watch = new PlanningWatch(invocation);
            watch.start();
            Runtime.getRuntime().halt(carryOut(Command.parse(invocation), invocation, watch));
        } catch (UsageException e) {
            exit(e.status(), String.valueOf(e.getMessage()));
        } catch (IOException | InterruptedException e) {
            exit(ExitStatus.JRUN_FAILED, ErrorText.describe(e));
        }
    }

    private static Invocation invocation(int argumentCount) throws IOException {
        Map<String, String> environment = Self.environment();
        return new Invocation(
                Self.arguments(argumentCount),
                environment,
                Self.directory(environment),
                Self.hostName(),
                Self.javaCommand(),
                Invocation.ownHome(),
                Self.isTerminal(1));
    }

    /** {@code bin/jrun} hands a job in a pool to that pool, so one that gets here could not be handed over. */
    private static void refuseInPool(Invocation invocation) throws UsageException {
        String pool = poolOf(invocation);
        if (!pool.isEmpty()) {
            ControlSocket socket = new ControlSocket(OsText.path(OsText.resolve(invocation.directory(), pool)));
            throw new UsageException(
                    "cannot use the pool that " + ClientAcceptor.POOL_VARIABLE + " names: " + socket.whyUnreachable()
                            + "; unset it to run outside the pool",
                    ExitStatus.JRUN_FAILED);
        }
    }

    private static void refuseSweepInPool(Command command, Invocation invocation) throws UsageException {
        if (command instanceof Command.Sweep && !poolOf(invocation).isEmpty()) {
            throw new UsageException("a sweep starts daemons of its own, and cannot use a pool's; give --sweep the"
                    + " pool's options, in place of --pool");
        }
    }

    private static String poolOf(Invocation invocation) {
        return invocation.environment().getOrDefault(ClientAcceptor.POOL_VARIABLE, "");
    }

    private static int carryOut(Command command, Invocation invocation, PlanningWatch watch)
            throws UsageException, IOException, InterruptedException {
        if (command instanceof Command.OnHosts onHosts) {
            refuseSweepInPool(command, invocation);
            if (command instanceof Command.Run) {
                refuseInPool(invocation);
                watch.onRead(onHosts.settings());
            }
            if (onHosts.settings().rendezvous().isEmpty()) {
                return launch(onHosts, invocation, Optional.empty(), watch);
            }
            Plan.checkWithoutHosts(onHosts, invocation);
            watch.stop();
            Tracing.configure(onHosts.settings().trace(), invocation.hostName(), Main::say);
            return Rendezvous.attend(
                    onHosts.settings(),
                    invocation,
                    Main::say,
                    leader -> launch(onHosts, invocation, Optional.of(leader), watch));
        }
        watch.stop();
        if (command instanceof Command.Ps ps) {
            return print(Inspection.of(ps));
        } else if (command instanceof Command.Stacks stacks) {
            return print(Inspection.of(stacks));
        } else if (command instanceof Command.Print print) {
            return print(print.text());
        } else if (command instanceof Command.PrintClasspath wanted) {
            return print(String.join(
                    ":", wanted.dialect().select(Installation.current().rankJars())));
        }
        throw new IllegalArgumentException("no handler for " + command.getClass());
    }

    private static int launch(Command.OnHosts command, Invocation in, Optional<Leader> leader, PlanningWatch watch)
            throws UsageException, InterruptedException {
        List<String> joined = leader.map(Leader::hosts).orElse(List.of());
        if (command instanceof Command.Run run) {
            Plan plan = Plan.of(run, joined, in);
            Optional<String> listing = plan.listingInsteadOfLaunch(Main::say);
            if (listing.isEmpty()) {
                return new Launcher(in, run.settings(), plan, leader, watch).run(run);
            }
            watch.stop();
            plan.warnings().forEach(Main::say);
            return print(listing.get());
        } else if (command instanceof Command.Pool pool) {
            return new Launcher(in, pool.settings(), Plan.of(pool, joined, in), leader, watch).keepPool(pool);
        } else if (command instanceof Command.Sweep sweep) {
            return new Launcher(in, sweep.settings(), Plan.of(sweep.pool(), joined, in), leader, watch).sweep(sweep);
        } else if (command instanceof Command.Doctor doctor) {
            return new Launcher(in, doctor.settings(), Plan.of(doctor, joined, in), leader, watch).examine(doctor);
        }
        throw new IllegalArgumentException("no handler for " + command.getClass());
    }

    private static int print(String text) {
        try {
            new FileOutputStream(FileDescriptor.out).write(OsText.encode(text.endsWith("\n") ? text : text + "\n"));
            return ExitStatus.SUCCESS;
        } catch (IOException e) {
            Cause.Problem failure = CommandSession.outputFailure(e);
            say(failure.text());
            return failure.status();
        }
    }

    static void say(String message) {
        System.err.writeBytes(OsText.encode("jrun: " + message + "\n"));
        System.err.flush();
    }

    /** The first thread to get here has the last word. */
    static synchronized void exit(int status, String message) {
        say(message);
        Runtime.getRuntime().halt(status);
    }
}
