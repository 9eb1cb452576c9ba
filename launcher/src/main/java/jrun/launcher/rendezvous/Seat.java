package jrun.launcher.rendezvous;

import java.util.Objects;
import java.util.Optional;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.Bootstrap;
import jrun.protocol.Progress;
import jrun.start.StartEvents;
import org.jspecify.annotations.Nullable;

/**
 * One joiner that has been admitted, as the leader sees it.
 *
 * <pre>
 * WAITING -start-&gt; STARTED -its daemon has ended-&gt; ENDED
 * </pre>
 *
 * In any state it may be vacated, by its loss or its dismissal. Another host can then take its place.
 */
final class Seat {
    private final String host;
    private final JoinLink link;
    private final boolean replaceable;
    private final Runnable changed;
    private State state = State.WAITING;
    private @Nullable StartEvents events;
    private int daemon;
    private Optional<String> loss = Optional.empty();
    private boolean vacant;
    private int leavingStatus = ExitStatus.JRUN_FAILED;
    private int rollCalls;
    private int answeredRollCall;

    private enum State {
        WAITING,
        STARTED,
        ENDED
    }

    /** @param changed hears when it has been vacated, or has answered a roll call */
    Seat(String host, JoinLink link, boolean replaceable, Runnable changed) {
        this.host = host;
        this.link = link;
        this.replaceable = replaceable;
        this.changed = changed;
    }

    String host() {
        return host;
    }

    JoinLink link() {
        return link;
    }

    boolean isVacant() {
        return vacant;
    }

    int callRoll() {
        link.send(new JoinMessage.RollCall(++rollCalls));
        return rollCalls;
    }

    boolean hasAnswered(int rollCall) {
        return answeredRollCall >= rollCall;
    }

    /** On a later turn of the loop than the one in which the daemon has begun. */
    void start(Bootstrap bootstrap, StartEvents listener) {
        state = State.STARTED;
        daemon = bootstrap.only().name();
        events = listener;
        if (vacant) {
            listener.onOtherLine(daemon, loss.orElse("its jrun has left the rendezvous"));
            onDaemonEnded(ExitStatus.JRUN_FAILED);
        } else {
            link.send(new JoinMessage.StartDaemon(bootstrap));
        }
    }

    void stopDaemon(boolean kill) {
        link.send(new JoinMessage.StopDaemon(kill));
    }

    /** The job has no more use for it. If another may take its place, it exits as soon as its daemon has. */
    void dismiss() {
        vacant = true;
        if (state == State.STARTED) {
            stopDaemon(false);
        } else if (replaceable) {
            link.closeWith(leavingStatus, "this host has left the job, and another may take its place");
        }
        changed.run();
    }

    /** Its own user wants it gone, and the job can go on. */
    void leave(Signal signal) {
        leavingStatus = ExitStatus.of(signal);
        if (state == State.STARTED) {
            Objects.requireNonNull(events).onLost(daemon, "its jrun was sent " + signal);
        }
        dismiss();
    }

    void onLine(String line) {
        StartEvents listener = events;
        if (listener != null && state == State.STARTED) {
            Progress.sort(
                    line, other -> listener.onOtherLine(daemon, other), step -> listener.onProgress(daemon, step));
        }
    }

    void onRollCall(int number) {
        answeredRollCall = number;
        changed.run();
    }

    void onDaemonEnded(int status) {
        if (state == State.STARTED) {
            state = State.ENDED;
            Objects.requireNonNull(events).onEnded(daemon, status);
            if (vacant) {
                dismiss();
            }
        }
    }

    void onLost(String reason) {
        loss = Optional.of("the jrun there is gone: " + reason);
        if (state == State.STARTED) {
            Objects.requireNonNull(events).onLost(daemon, loss.get());
            onDaemonEnded(ExitStatus.JRUN_FAILED);
        }
        vacant = true;
        changed.run();
    }
}
