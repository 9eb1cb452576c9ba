package jrun.launcher.rendezvous;

import jrun.os.Signal;
import jrun.protocol.Bootstrap;

/** What a {@link Joiner} and the {@link Leader} say to each other. */
sealed interface JoinMessage {
    /** The joiner's first. It must stay as it is, and so must {@link Over}, for other releases to get their answer. */
    record Join(String release, String host, int nodes) implements JoinMessage {}

    /** A line of the joiner's daemon or its script, as ssh would have carried it. */
    record Line(String text) implements JoinMessage {}

    record DaemonEnded(int status) implements JoinMessage {}

    /** The joiner has been sent INT, TERM or HUP. */
    record Signalled(Signal signal) implements JoinMessage {}

    /** The leader asks whether the joiner is still there, and gets the same back. */
    record RollCall(int number) implements JoinMessage {}

    /** In place of the secret, the bootstrap has what both derive it with. */
    record StartDaemon(Bootstrap bootstrap) implements JoinMessage {}

    /** Close the daemon's stdin, or kill it. */
    record StopDaemon(boolean kill) implements JoinMessage {}

    /** The leader's last: say this, unless it is empty, and exit. */
    record Over(int status, String text) implements JoinMessage {}
}
