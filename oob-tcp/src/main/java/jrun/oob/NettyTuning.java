package jrun.oob;

import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.Slf4JLoggerFactory;

/** Sets Netty up for a short-lived process. It must run before any other class of Netty's is initialised. */
final class NettyTuning {
    private NettyTuning() {}

    static void apply() {
        // These only go into channel ids, and finding the real ones means a walk over interfaces and JMX.
        setDefault("io.netty.machineId", "00:00:00:00:00:00:00:01");
        setDefault("io.netty.processId", "1");
        setDefault("io.netty.jfr.enabled", "false");
        // Looking for this option on the JVM's command line starts JMX too.
        setDefault("io.netty.ignoreMaxDirectMemorySize", "true");
        // Heap buffers are cheap to start with, and sent without a copy for each link; new JDKs warn about Unsafe.
        setDefault("io.netty.allocator.type", "unpooled");
        setDefault("io.netty.noPreferDirect", "true");
        setDefault("io.netty.leakDetection.level", "disabled");
        setDefault("io.netty.noUnsafe", "true");
        setDefault("io.netty.noKeySetOptimization", "true");
        setDefault("io.netty.varHandle.enabled", "false");
        // Left to choose, Netty passes over a silent SLF4J and starts java.util.logging.
        InternalLoggerFactory.setDefaultFactory(Slf4JLoggerFactory.INSTANCE);
    }

    private static void setDefault(String key, String value) {
        System.getProperties().putIfAbsent(key, value);
    }
}
