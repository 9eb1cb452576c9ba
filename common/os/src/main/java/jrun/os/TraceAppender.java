package jrun.os;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Turns Logback's events into lines such as {@code 12:00:01.234 n1 oob: ...}. */
final class TraceAppender extends AppenderBase<ILoggingEvent> {
    private static final String PREFIX = "jrun.";
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss.SSS").withZone(ZoneId.systemDefault());

    private final String origin;
    private final Consumer<String> sink;

    private TraceAppender(String origin, Consumer<String> sink) {
        this.origin = origin;
        this.sink = sink;
    }

    static void install(Collection<String> topics, String origin, Consumer<String> sink) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
        TraceAppender appender = new TraceAppender(origin, sink);
        appender.setContext(context);
        appender.start();
        for (String topic : topics) {
            Logger logger = context.getLogger(PREFIX + topic);
            logger.setLevel(Level.DEBUG);
            logger.addAppender(appender);
        }
    }

    @Override
    protected void append(ILoggingEvent event) {
        String topic = event.getLoggerName().substring(PREFIX.length());
        sink.accept(TIME.format(event.getInstant()) + " " + origin + " " + topic + ": " + event.getFormattedMessage());
    }
}
