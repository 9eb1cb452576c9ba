package jrun.start;

import jrun.protocol.Progress;
import jrun.rml.Link;

/** What is heard of daemons from outside their links. */
public interface StartEvents {
    /** Its login, or the step, has been started. */
    void onBegun(int daemon);

    void onProgress(int daemon, Progress progress);

    /** A line from ssh, srun, an rc file or the JVM. */
    void onOtherLine(int daemon, String line);

    /** The last call about it: it or its ssh or srun has exited. */
    void onEnded(int daemon, int status);

    void onLinked(Link link);

    /** Nothing can be started, for a reason of the launcher's own. */
    void onUnable(int status, String why);
}
