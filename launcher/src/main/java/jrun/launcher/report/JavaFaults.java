package jrun.launcher.report;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.runtime.job.CauseText;
import jrun.launcher.text.Folding;
import jrun.protocol.Progress.Kind;

/** Explains a daemon whose login worked, but which never came to dial. */
final class JavaFaults {
    private static final int OLDEST_JAVA = 17;
    private static final Pattern VERSION = Pattern.compile("version \"((?:1\\.)?(\\d{1,4})[^\"]*)\"");
    private static final String CHOOSE_JAVA = "--java PATH, with the path of Java 17 or later on the host";

    private JavaFaults() {}

    static Diagnosis diagnose(DaemonStatus daemon, StartContext context) {
        String java = daemon.said(Kind.JAVA).orElse("java");
        Optional<String> tried = daemon.said(Kind.NO_JAVA);
        if (tried.isPresent()) {
            return new Diagnosis("no Java", "none of these is on the host: " + tried.get(), CHOOSE_JAVA);
        }
        Matcher version = VERSION.matcher(daemon.said(Kind.JAVA_VERSION).orElse(""));
        if (version.find() && Integer.parseInt(version.group(2)) < OLDEST_JAVA) {
            return new Diagnosis(
                    "its Java is too old",
                    java + " is version " + version.group(1) + ", and jrun needs " + OLDEST_JAVA + " or later",
                    CHOOSE_JAVA);
        }

        Optional<String> failure = daemon.said(Kind.FAILED);
        if (failure.isPresent()) {
            return new Diagnosis("it gave up", failure.get(), "mend that on the host; --trace all shows each step");
        }
        if (daemon.timedOut()) {
            return new Diagnosis(
                    "Java did not start within "
                            + Folding.duration(context.settings().callbackTimeout()),
                    "the host or its file system is very slow",
                    "a longer --callback-timeout");
        }
        return new Diagnosis(
                java + " ended with " + CauseText.status(daemon.exitStatus().orElse(0)),
                daemon.words().isEmpty() ? "it was killed, or is no working Java" : Diagnosis.AS_SAID,
                CHOOSE_JAVA + "; and check ulimit -a there");
    }
}
