package jrun.daemon.os;

/** Spares a short-lived JVM some of the JDK's set-up. It must run before any process is started or socket opened. */
public final class JdkTuning {
    private static final String EPOLL = "sun.nio.ch.EPollSelectorProvider";

    /** From this release on, the JDK warns of VFORK. */
    private static final int VFORK_DEPRECATED = 25;

    private JdkTuning() {}

    public static void apply() {
        // The default way runs a helper program before each child.
        if (Runtime.version().feature() < VFORK_DEPRECATED) {
            System.getProperties().putIfAbsent("jdk.lang.Process.launchMechanism", "VFORK");
        }
        // Left to choose, the JDK opens its own image and every jar in search of another.
        if (Class.forName(Object.class.getModule(), EPOLL) != null) {
            System.getProperties().putIfAbsent("java.nio.channels.spi.SelectorProvider", EPOLL);
        }
    }
}
