package jrun.launcher;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import jrun.daemon.ExitStatus;
import jrun.daemon.Installation;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Self;
import jrun.daemon.os.Trouble;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.UsageException;
import jrun.launcher.placement.Plan;

/** The {@code jrun} command, as {@code bin/jrun} starts it. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Trouble.prepare();
        // The wardens and the daemons clean up after a launcher that dies, so it need not try to.
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, failure) -> exit(ExitStatus.JRUN_FAILED, Trouble.describe(failure)));
        try {
            Runtime.getRuntime().halt(run(invocation(arguments.length)));
        } catch (UsageException e) {
            exit(e.status(), String.valueOf(e.getMessage()));
        } catch (IOException | InterruptedException e) {
            exit(ExitStatus.JRUN_FAILED, Trouble.describe(e));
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
                Self.isTerminal(1));
    }

    private static int run(Invocation invocation) throws UsageException, IOException, InterruptedException {
        Command command = Command.parse(invocation);
        if (command instanceof Command.Run run) {
            Plan plan = Plan.of(run, invocation);
            warn(plan);
            Optional<String> listing = plan.listingInsteadOfLaunch();
            return listing.isPresent() ? print(listing.get()) : new Launcher(invocation, run.settings(), plan).run(run);
        } else if (command instanceof Command.Doctor doctor) {
            Plan plan = Plan.of(doctor, invocation);
            warn(plan);
            return new Launcher(invocation, doctor.settings(), plan).examine(doctor);
        } else if (command instanceof Command.Print print) {
            return print(print.text());
        }
        return print(String.join(":", Installation.current().rankJars()));
    }

    private static void warn(Plan plan) {
        for (String warning : plan.warnings()) {
            say(warning);
        }
    }

    private static int print(String text) throws IOException {
        new FileOutputStream(FileDescriptor.out).write(OsText.encode(text.endsWith("\n") ? text : text + "\n"));
        return ExitStatus.SUCCESS;
    }

    private static void say(String message) {
        System.err.writeBytes(OsText.encode("jrun: " + message + "\n"));
        System.err.flush();
    }

    /** The first thread to get here has the last word. */
    private static synchronized void exit(int status, String message) {
        say(message);
        Runtime.getRuntime().halt(status);
    }
}
