package jrun.api;

import java.util.Map;
import jrun.api.wire.Wire;
import org.jspecify.annotations.Nullable;

/** Counts a process's handles: the first one opens its {@link JobSession}, and the last one closes it. */
final class Membership {
    private final Map<String, String> environment;
    private final InboxLimits limits;

    private @Nullable JobSession session;
    private int handles;
    private boolean hasLeft;

    Membership(Map<String, String> environment, InboxLimits limits) {
        this.environment = environment;
        this.limits = limits;
    }

    synchronized JobSession acquire() {
        if (session == null) {
            session = open();
        }
        handles++;
        return session;
    }

    synchronized void release() {
        if (--handles == 0 && session != null) {
            session.close();
            session = null;
            hasLeft = true;
        }
    }

    private JobSession open() {
        LaunchEnvironment launch = new LaunchEnvironment(environment);
        String socket = environment.get(Wire.SOCKET_VARIABLE);
        if (socket == null || socket.isEmpty()) {
            launch.requireAlone();
            return JobSession.join(0, new SoloLink(), limits);
        }
        int rank = launch.requireJrunRank();
        if (hasLeft) {
            throw new JobException("rank " + rank + " left the job when its last Job was closed, and cannot join again."
                    + " Keep one Job open for as long as the program needs any");
        }
        return JobSession.join(rank, SocketLink.connect(socket), limits);
    }
}
