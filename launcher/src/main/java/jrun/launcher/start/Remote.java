package jrun.launcher.start;

import java.util.List;
import java.util.Set;
import jrun.daemon.boot.Bootstrap.Recruit;
import jrun.daemon.boot.Progress;
import jrun.oob.Link;

/** The way to other hosts: real logins and sockets in the product, and simulated ones in tests of the protocol. */
public interface Remote {
    /** Starts these daemons. {@code events} hears of them on the loop; during this call, only that they have begun. */
    void start(List<Recruit> recruits, int poolSize, Events events);

    /** Begins no more logins. */
    void stopStarting();

    /** Closes each daemon's stdin, on which one that has no link yet gives up, and one that is frozen is woken. */
    void release(Set<Integer> lost);

    /** Kills the ssh or srun of one daemon, which then counts as ended. */
    void cut(int daemon);

    /** What is heard of daemons from outside their links. */
    interface Events {
        /** Its login, or the step, has been started. */
        void onBegun(int daemon);

        void onProgress(int daemon, Progress progress);

        /** A line from ssh, srun, an rc file or the JVM. */
        void onChatter(int daemon, String line);

        /** The last call about it: it or its ssh or srun has exited. */
        void onEnded(int daemon, int status);

        void onLinked(Link link);

        /** Nothing can be started, for a reason of the launcher's own. */
        void onUnable(int status, String why);
    }
}
