package jrun.launcher.report;

import java.util.List;
import jrun.launcher.cluster.DaemonStatus;

/**
 * The one most likely reason why a daemon did not call back.
 *
 * @param title a few words for the headline
 * @param cure the only part that may name the host
 */
public record Diagnosis(String title, String cause, String cure) {
    static final String AS_SAID = "what it said above";

    public static Diagnosis of(DaemonStatus daemon, StartContext context) {
        return switch (daemon.stage()) {
            case QUEUED, LOGIN -> LoginFaults.diagnose(daemon, context);
            case JAVA_START -> JavaFaults.diagnose(daemon, context);
            case DIAL, HANDSHAKE, UP -> NetworkFaults.diagnose(daemon, context);
        };
    }

    /** Equal for hosts that failed alike. */
    public List<String> kind() {
        return List.of(title, cause);
    }
}
