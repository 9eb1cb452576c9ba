package jrun.launcher.report;

import jrun.launcher.start.Enlistment;

/**
 * The one most likely reason why a daemon did not call back. It names no host, so that alike hosts have equal ones.
 *
 * @param title a few words for the headline
 * @param cure may hold {@link #HOST}
 */
public record Diagnosis(String title, String cause, String cure) {
    /** Stands for the name of a host that failed. */
    public static final String HOST = "<host>";

    public static Diagnosis of(Enlistment daemon, StartContext context) {
        return switch (daemon.stage()) {
            case QUEUED, LOGIN -> LoginFaults.diagnose(daemon, context);
            case JAVA_START -> JavaFaults.diagnose(daemon, context);
            case DIAL, HANDSHAKE, UP -> NetworkFaults.diagnose(daemon, context);
        };
    }
}
