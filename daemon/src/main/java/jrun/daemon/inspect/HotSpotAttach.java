package jrun.daemon.inspect;

import java.io.IOException;
import java.io.InputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import jrun.os.ProcFiles;
import jrun.os.Self;
import jrun.os.Signal;
import jrun.os.Threads;
import jrun.os.Tools;
import org.slf4j.LoggerFactory;

/**
 * Asks JVMs for their thread dumps as jstack does, but with no JDK and no new JVM for each. A JVM that finds a file
 * named for it when it gets QUIT opens a socket, on which it takes one command.
 */
final class HotSpotAttach {
    private static final Duration DEADLINE = Duration.ofSeconds(4);
    private static final long POLL_MS = 10;
    private static final int MAX_DUMP_BYTES = 2 << 20;

    private HotSpotAttach() {}

    /** @param virtual a list of all threads, which only a JVM that has run virtual ones is asked for */
    record Dump(String platform, String virtual) {}

    /** The dumps of those processes that are JVMs and answer in time. One at a time, since they share the files. */
    static synchronized Map<Long, Dump> dumpThreads(Collection<Long> pids) {
        Map<Long, Dump> dumps = new ConcurrentHashMap<>();
        List<Long> jvms = pids.stream().filter(HotSpotAttach::isReadyJvm).toList();
        List<Thread> askers = new ArrayList<>();
        try {
            requestSockets(jvms);
            jvms.forEach(pid -> askers.add(Threads.start("stacks", () -> ask(pid, dumps))));
            long deadlineNs = System.nanoTime() + DEADLINE.toNanos();
            for (Thread asker : askers) {
                asker.join(Math.max(1, (deadlineNs - System.nanoTime()) / 1_000_000));
            }
        } catch (IOException | InterruptedException e) {
            LoggerFactory.getLogger("jrun.launch").debug("cannot ask the JVMs for their stacks: {}", e.toString());
        } finally {
            askers.forEach(Thread::interrupt);
            // A JVM that is killed would leave its socket behind, and one that is asked again opens a new one.
            for (long pid : jvms) {
                trigger(pid).toFile().delete();
                socket(pid).toFile().delete();
            }
        }
        return new TreeMap<>(dumps);
    }

    /** QUIT would kill any other process, and a JVM that has no handler for it. */
    private static boolean isReadyJvm(long pid) {
        String caught = ProcessStat.statusField(pid, "SigCgt");
        return !caught.isEmpty()
                && (Long.parseUnsignedLong(caught, 16) & (1L << (Signal.QUIT.number() - 1))) != 0
                && !ProcessStat.statusField(pid, "State").startsWith("T")
                && ProcFiles.read("/proc/" + pid + "/maps").contains("/libjvm.so");
    }

    private static void requestSockets(List<Long> jvms) throws IOException {
        StringBuilder command = new StringBuilder();
        for (long pid : jvms) {
            if (!Files.exists(socket(pid))) {
                Files.deleteIfExists(trigger(pid));
                Files.createFile(trigger(pid));
                command.append(' ').append(pid);
            }
        }
        if (!command.isEmpty()) {
            Tools.detachedBash("kill -s QUIT" + command, "jrun").start();
        }
    }

    private static void ask(long pid, Map<Long, Dump> dumps) {
        try {
            while (!Files.exists(socket(pid))) {
                Thread.sleep(POLL_MS);
            }
            if ((int) Files.getAttribute(socket(pid), "unix:uid", LinkOption.NOFOLLOW_LINKS) == Self.userId()) {
                String platform = execute(pid, "threaddump", "");
                dumps.put(pid, new Dump(platform, ""));
                if (platform.contains("\"VirtualThread-") || platform.contains("virtual thread")) {
                    dumps.put(pid, new Dump(platform, listAllThreads(pid)));
                }
            }
        } catch (IOException | InterruptedException e) {
            LoggerFactory.getLogger("jrun.launch").debug("a JVM has given no stacks: {}", e.toString());
        }
    }

    /** The JVM writes that list only to a file. */
    private static String listAllThreads(long pid) throws IOException {
        Path directory = Files.createTempDirectory(Path.of("/tmp"), "jrun-");
        Path file = directory.resolve("threads");
        try {
            execute(pid, "jcmd", "Thread.dump_to_file " + file);
            try (InputStream in = Files.newInputStream(file)) {
                return new String(in.readNBytes(MAX_DUMP_BYTES), StandardCharsets.UTF_8);
            }
        } finally {
            Files.deleteIfExists(file);
            Files.delete(directory);
        }
    }

    private static String execute(long pid, String command, String argument) throws IOException {
        try (SocketChannel jvm = SocketChannel.open(UnixDomainSocketAddress.of(socket(pid)))) {
            // The protocol's version, the command, and three arguments.
            jvm.write(StandardCharsets.US_ASCII.encode("1\0" + command + "\0" + argument + "\0\0\0"));
            return new String(Channels.newInputStream(jvm).readNBytes(MAX_DUMP_BYTES), StandardCharsets.UTF_8);
        }
    }

    private static Path trigger(long pid) {
        return Path.of("/tmp/.attach_pid" + pid);
    }

    private static Path socket(long pid) {
        return Path.of("/tmp/.java_pid" + pid);
    }
}
