package jrun.testbed.harness;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waiting on conditions. */
public final class Wait {
    /** Long enough for a loaded machine, so what takes longer has hung. */
    public static final Duration DEADLINE =
            Duration.ofSeconds(Long.parseLong(System.getenv().getOrDefault("TESTBED_DEADLINE", "60")));

    private Wait() {}

    public static void until(String what, Callable<Boolean> condition) {
        on(what).until(condition);
    }

    /** For what is slow even when all is well. */
    public static void within(Duration deadline, String what, Callable<Boolean> condition) {
        on(what).atMost(deadline).until(condition);
    }

    /** Waits until the condition has held for a whole period. */
    public static void throughout(String what, Duration period, Callable<Boolean> condition) {
        on(what).during(period).until(condition);
    }

    public static <T> T forValue(String what, Callable<Optional<T>> value) {
        return on(what).until(value, Optional::isPresent).orElseThrow();
    }

    static ConditionFactory on(String what) {
        return Awaitility.await(what)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .atMost(DEADLINE);
    }
}
