package jrun.start;

import jrun.rml.Link;

/** What is heard of daemons from outside their links. */
public interface StartEvents extends LoginEvents {
    /** It may still be running, but is to be given up. */
    void onLost(int daemon, String reason);

    void onLinked(Link link);

    /** Nothing can be started, for a reason of the launcher's own. */
    void onUnable(int status, String why);
}
