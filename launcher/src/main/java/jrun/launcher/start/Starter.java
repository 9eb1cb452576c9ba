package jrun.launcher.start;

import java.util.Set;

/** Runs the processes that carry daemons to their hosts. See {@link Remote} for the last three. */
sealed interface Starter permits Logins, SlurmStep {
    void start();

    void stopStarting();

    void release(Set<Integer> lost);

    void cut(int daemon);
}
