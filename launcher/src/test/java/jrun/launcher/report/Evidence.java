package jrun.launcher.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cluster.DaemonStatus;
import jrun.net.Attempt;
import jrun.protocol.Progress;
import jrun.protocol.json.Json;
import jrun.start.Host;
import jrun.start.StartMethod;

/** Builds what the launcher would have learnt about a daemon that did not call back. */
final class Evidence {
    static final String LAUNCHER = "192.0.2.1:5000";

    private final DaemonStatus daemon;

    private Evidence(DaemonStatus daemon) {
        this.daemon = daemon;
        daemon.onBegun();
    }

    static DaemonStatus queued(String host) {
        return new DaemonStatus(new Host(host, Optional.empty(), OptionalInt.empty(), false, false), 1);
    }

    static Evidence loggingIn(String host) {
        return new Evidence(queued(host));
    }

    static Evidence loggingIn(String host, String user, int port) {
        return new Evidence(new DaemonStatus(new Host(host, Optional.of(user), OptionalInt.of(port), false, false), 1));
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
        daemon.onOtherLine(line);
        return this;
    }

    Evidence tried(String target, Attempt.Outcome outcome) {
        return said(Progress.Kind.ATTEMPT, Json.toText(new Attempt(target, "", outcome, Duration.ofMillis(2), "")));
    }

    DaemonStatus ended(int status) {
        daemon.onEnded(status);
        return daemon;
    }

    DaemonStatus timedOut() {
        daemon.onTimedOut();
        return daemon;
    }
}
