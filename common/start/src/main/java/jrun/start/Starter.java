package jrun.start;

import java.util.Set;

/** Runs the processes that carry daemons to their hosts.  */
public interface Starter {

    /** Begins no more logins. */
    void stopStarting();

    /** Closes each daemon's stdin, on which one that has no link yet gives up, and one that is frozen is woken. */
    void release(Set<Integer> lost);

    /** Closes the stdin of one daemon that is lost, if it has one of its own, and so wakes it if it is frozen. */
    void dismiss(int daemon);

    /** Kills the ssh or srun of one daemon, which then counts as ended. */
    void cut(int daemon);
}
