package jrun.launcher.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.daemon.boot.Progress;
import jrun.daemon.message.Json;
import jrun.launcher.allocation.Host;
import jrun.launcher.allocation.StartMethod;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.UsageException;
import jrun.launcher.start.Enlistment;
import jrun.net.Attempt;

/** Builds what the launcher would have learnt about a daemon that did not call back. */
final class Evidence {
    static final String LAUNCHER = "192.0.2.1:5000";

    private final Enlistment daemon;

    private Evidence(Enlistment daemon) {
        this.daemon = daemon;
        daemon.onBegun();
    }

    static Enlistment queued(String host) {
        return new Enlistment(new Host(host, Optional.empty(), OptionalInt.empty(), false, false), 1);
    }

    static Evidence loggingIn(String host) {
        return new Evidence(queued(host));
    }

    static Evidence loggingIn(String host, String user, int port) {
        return new Evidence(new Enlistment(new Host(host, Optional.of(user), OptionalInt.of(port), false, false), 1));
    }

    static Evidence loggedIn(String host) {
        return loggingIn(host).said(Progress.Kind.LOGIN, "");
    }

    static Evidence dialing(String host) {
        return loggedIn(host).said(Progress.Kind.DIALING, "");
    }

    static StartContext context(StartMethod method, String... options) {
        List<String> words = new ArrayList<>(List.of(options));
        words.add("/bin/true");
        try {
            Command command = Command.parse(
                    new Invocation(words, Map.of(), "/", "head", "/usr/bin/java", Optional.empty(), false));
            return new StartContext(method, ((Command.Run) command).settings(), List.of(LAUNCHER), Optional.empty());
        } catch (UsageException e) {
            throw new AssertionError(e);
        }
    }

    Evidence said(Progress.Kind kind, String text) {
        daemon.onProgress(new Progress(kind, text), Duration.ZERO);
        return this;
    }

    Evidence printed(String line) {
        daemon.onChatter(line);
        return this;
    }

    Evidence tried(String target, Attempt.Outcome outcome) {
        return said(Progress.Kind.ATTEMPT, Json.toText(new Attempt(target, "", outcome, Duration.ofMillis(2), "")));
    }

    Enlistment ended(int status) {
        daemon.onEnded(status);
        return daemon;
    }

    Enlistment timedOut() {
        daemon.onTimedOut();
        return daemon;
    }
}
