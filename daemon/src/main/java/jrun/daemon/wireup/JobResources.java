package jrun.daemon.wireup;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a job has on one node for its front ends to use. All of it is swept up when the job ends. For any thread. */
public interface JobResources {
    /** A directory that only the job's user can enter. Its name is short and ASCII. */
    String directory();

    /** Another such directory, in memory. */
    Optional<String> sharedMemory();

    /** For a file that a rank makes elsewhere. */
    void removeAtTheEnd(String file);

    /**
     * Starts a JVM on jrun's classes, which the ranks' signals miss. What it writes to descriptor 3 is the process's
     * output, and its stdout goes with its stderr.
     *
     * @param swept false if it may outlive the job, and so is the caller's to end
     */
    Process startJvm(List<String> arguments, Map<String, String> environment, boolean swept) throws IOException;
}
