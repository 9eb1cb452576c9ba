package jrun.os;

import java.util.Collection;
import java.util.function.Consumer;

/** Sets up {@code --trace}. Call it before any class asks SLF4J for a logger. */
public final class Tracing {
    private Tracing() {}

    /**
     * With no topics, Logback is never loaded.
     *
     * @param topics the loggers to turn on, by their names below {@code jrun}
     * @param sink takes each line, from any thread
     */
    public static void configure(Collection<String> topics, String origin, Consumer<String> sink) {
        System.setProperty("slf4j.internal.verbosity", "WARN");
        if (topics.isEmpty()) {
            System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        } else {
            TraceAppender.install(topics, origin, sink);
        }
    }
}
