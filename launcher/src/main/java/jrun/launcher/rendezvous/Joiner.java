package jrun.launcher.rendezvous;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntConsumer;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.Release;
import jrun.os.Signal;
import jrun.os.SignalHandlers;
import jrun.protocol.Bootstrap;
import jrun.protocol.Progress;
import jrun.start.BootstrapInput;
import jrun.start.LoginCommand;
import jrun.start.LoginEvents;
import jrun.start.Logins;
import jrun.start.StartMethod;
import org.jspecify.annotations.Nullable;

/** A host that has reached the leader. It does for its own daemon what ssh would, and then takes the job's status. */
final class Joiner {
    /** On top of the ranks' grace. */
    private static final Duration EXIT_DEADLINE = Duration.ofSeconds(15);

    private final Meeting meeting;
    private final JoinLink leader;
    private final IntConsumer over;
    private @Nullable Logins daemon;
    private int daemonName;
    private OptionalInt status = OptionalInt.empty();

    Joiner(Meeting meeting, JoinLink leader, IntConsumer over) {
        this.meeting = meeting;
        this.leader = leader;
        this.over = over;
        // A scheduler sends these to every host, and the leader passes its own on to all ranks.
        for (Signal signal : List.of(Signal.USR1, Signal.USR2, Signal.ALRM)) {
            SignalHandlers.ignore(signal);
        }
        leader.start(
                this::onMessage,
                reason -> leave(
                        ExitStatus.JRUN_FAILED,
                        "lost the leader at " + meeting.place().place() + ": " + reason));
        leader.send(new JoinMessage.Join(
                Release.version(),
                meeting.invocation().hostName(),
                meeting.place().nodes()));
    }

    /** The leader decides what it means. If that is out of reach, the link's own time-out ends the wait. */
    void onSignal(Signal signal) {
        leader.send(new JoinMessage.Signalled(signal));
    }

    private void onMessage(JoinMessage message) {
        if (message instanceof JoinMessage.StartDaemon start) {
            start(start.bootstrap());
        } else if (message instanceof JoinMessage.StopDaemon stop) {
            stopDaemon(stop.kill());
        } else if (message instanceof JoinMessage.RollCall) {
            leader.send(message);
        } else if (message instanceof JoinMessage.Over last) {
            leave(last.status(), last.text());
        } else {
            throw new IllegalArgumentException("the leader does not send " + message.getClass());
        }
    }

    private void start(Bootstrap given) {
        Map<String, String> environment = meeting.invocation().environment();
        try {
            BootstrapInput input = new BootstrapInput(
                    StartMethod.RENDEZVOUS, false, meeting.settings().java(), environment);
            input.complete(given.with(meeting.clusterSecret(given.secret()).toHex(), List.of(given.only())));
            daemonName = given.only().name();
            daemon = new Logins(
                    LoginCommand.here(StartMethod.RENDEZVOUS), 1, Duration.ZERO, input, meeting.loop(), new Events());
            daemon.start(List.of(given.only()));
        } catch (IOException e) {
            leader.send(new JoinMessage.Line(ErrorText.describe(e)));
            leader.send(new JoinMessage.DaemonEnded(ExitStatus.JRUN_FAILED));
        }
    }

    private void stopDaemon(boolean kill) {
        if (daemon != null && kill) {
            daemon.cut(daemonName);
        } else if (daemon != null) {
            daemon.dismiss(daemonName);
        }
    }

    /** In a container, the ranks would lose their grace if this process ended before they had. */
    private void leave(int exitStatus, String text) {
        if (status.isEmpty()) {
            status = OptionalInt.of(exitStatus);
            if (!text.isEmpty()) {
                meeting.say().accept(text);
            }
            stopDaemon(false);
            meeting.loop()
                    .schedule(
                            daemon == null
                                    ? Duration.ZERO
                                    : meeting.settings().killGrace().plus(EXIT_DEADLINE),
                            () -> over.accept(exitStatus));
        }
    }

    private final class Events implements LoginEvents {
        @Override
        public void onBegun(int name) {}

        @Override
        public void onProgress(int name, Progress progress) {
            onOtherLine(name, progress.toLine());
        }

        @Override
        public void onOtherLine(int name, String line) {
            leader.send(new JoinMessage.Line(line));
        }

        @Override
        public void onEnded(int name, int daemonStatus) {
            daemon = null;
            leader.send(new JoinMessage.DaemonEnded(daemonStatus));
            status.ifPresent(over);
        }
    }
}
