package jrun.start;

import jrun.protocol.Progress;

/** What is heard of daemons from the processes that carry them to their hosts. */
public interface LoginEvents {
    /** Its login, or the step, has been started. */
    void onBegun(int daemon);

    void onProgress(int daemon, Progress progress);

    /** A line from ssh, srun, an rc file or the JVM. */
    void onOtherLine(int daemon, String line);

    /** The last call about it: it or its ssh or srun has exited. */
    void onEnded(int daemon, int status);
}
