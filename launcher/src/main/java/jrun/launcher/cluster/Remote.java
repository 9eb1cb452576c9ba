package jrun.launcher.cluster;

import java.util.List;
import jrun.protocol.Bootstrap.Member;
import jrun.start.StartEvents;
import jrun.start.Starter;

/** The way to other hosts: real logins and sockets in the product, and simulated ones in tests of the protocol. */
public interface Remote extends Starter {
    /**
     * Starts these daemons, and may be called again for others. {@code events}, which is the same each time, hears of
     * them on the loop; during this call, only that they have begun.
     */
    void start(List<Member> members, int clusterSize, StartEvents events);

    /** It has called back. */
    default void onUp(int daemon) {}

    /** As over ssh, and unlike the tasks of an srun or a daemon whose link is inside its login. */
    boolean daemonsOutliveTheirLogins();
}
