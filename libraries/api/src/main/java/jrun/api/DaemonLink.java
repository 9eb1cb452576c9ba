package jrun.api;

import java.util.List;
import jrun.api.wire.ToDaemon;
import jrun.api.wire.ToRank;

/** A rank's way to its daemon. No method blocks. */
interface DaemonLink {
    /** Hears from a link, on any thread. */
    interface Listener {
        void onMessages(List<ToRank> messages);

        /** {@link DaemonLink#written} has grown. */
        void onWritten();

        void onLost(String reason);
    }

    void start(Listener listener);

    /** Queues a message, and returns the value that {@link #written} reaches once the daemon is sure to get it. */
    long send(ToDaemon message);

    long written();

    void close();
}
