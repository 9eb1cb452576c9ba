package jrun.start;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import jrun.os.ErrorText;
import jrun.os.Installation;
import jrun.os.Threads;
import jrun.rml.EventLoop;

/** Pays, on a second core, for the first use of what nearly every job needs, while the first core gets started. */
public final class Preload {
    private static final String EPOLL = "sun.nio.ch.EPollSelectorProvider";

    /** From this release on, the JDK warns of VFORK. */
    private static final int VFORK_DEPRECATED = 25;

    private Preload() {}

    /** The first thing that a launcher or daemon does. */
    public static void begin() {
        tuneJdk();
        Threads.start("preload", Preload::load);
        ErrorText.prepare();
    }

    /** Spares some of the JDK's set-up. It must run before any process is started or socket opened. */
    private static void tuneJdk() {
        // The default way runs a helper program before each child.
        if (Runtime.version().feature() < VFORK_DEPRECATED) {
            System.getProperties().putIfAbsent("jdk.lang.Process.launchMechanism", "VFORK");
        }
        // Left to choose, the JDK opens its own image and every jar in search of another.
        if (Class.forName(Object.class.getModule(), EPOLL) != null) {
            System.getProperties().putIfAbsent("java.nio.channels.spi.SelectorProvider", EPOLL);
        }
    }

    /**
     * The search for an HMAC starts every provider before SunJCE, and the two that the JDK puts just before it are slow
     * to start and have none. A site's own order is kept. This must come before {@link #begin}.
     */
    public static void findHmacSooner() {
        List<String> places = List.of("security.provider.3", "security.provider.4", "security.provider.5");
        if (places.stream().map(Security::getProperty).toList().equals(List.of("SunEC", "SunJSSE", "SunJCE"))) {
            Security.setProperty(places.get(0), "SunJCE");
            Security.setProperty(places.get(1), "SunEC");
            Security.setProperty(places.get(2), "SunJSSE");
        }
    }

    private static void load() {
        try {
            ServerSocketChannel.open(StandardProtocolFamily.UNIX).close();
            Selector.open().close();
            ServerSocketChannel.open(StandardProtocolFamily.INET).close();
        } catch (IOException e) {
            // Whoever needs it for real will say so.
        }
        Installation.recordStart();
    }

    /**
     * With class data, a JVM opens its jar only for a class that is not in there. One that lives for a while does so
     * anyway, so that it keeps its own release if jrun is replaced or removed under it.
     */
    @SuppressWarnings("ReturnValueIgnored") // The search is what opens it.
    public static void holdOpenSoon(EventLoop loop) {
        loop.schedule(Duration.ofSeconds(1), () -> Installation.class.getResource("Installation.class"));
    }
}
