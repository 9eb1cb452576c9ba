package jrun.daemon.wireup;

import java.util.Map;

/** A protocol by which one job's ranks reach {@link WireUp}. It is made on the thread that starts the ranks. */
public interface FrontEnd {
    /** Adds to a rank's environment what it needs to find this front end. On the thread that starts the ranks. */
    void addVariables(int rank, Map<String, String> environment);
}
