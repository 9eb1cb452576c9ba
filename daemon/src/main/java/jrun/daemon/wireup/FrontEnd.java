package jrun.daemon.wireup;

import java.util.Map;

/** A protocol by which one job's ranks reach {@link WireUp}. It is made on the thread that starts the ranks. */
public interface FrontEnd {
    /** What a rank needs in its environment to find this front end. */
    Map<String, String> variablesFor(int rank);

    void close();
}
