package jrun.launcher.control;

import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import jrun.net.Entropy;
import jrun.os.Self;
import org.slf4j.LoggerFactory;

/**
 * Where a launcher listens: in a directory named {@code jrun-launcher-PID-RANDOM} that only its user can enter. TMPDIR
 * plays no part, since the terminal that asks may have another.
 */
public record ControlSocket(Path directory) {
    static final List<String> PARENTS = List.of("/tmp", "/dev/shm", "/var/tmp");

    private static final String PREFIX = "jrun-launcher-";

    static ControlSocket newIn(Path parent) {
        return new ControlSocket(parent.resolve(PREFIX + ProcessHandle.current().pid() + "-" + Entropy.hex(8)));
    }

    /** Those of this user's launchers on this host, oldest first as far as process ids tell. */
    public static List<ControlSocket> all() {
        List<ControlSocket> sockets = new ArrayList<>();
        for (String parent : PARENTS) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(Path.of(parent), PREFIX + "*")) {
                for (Path entry : entries) {
                    ControlSocket socket = new ControlSocket(entry);
                    if (entry.getFileName().toString().matches(PREFIX + "\\d{1,10}-.*") && socket.isOwn()) {
                        sockets.add(socket);
                    }
                }
            } catch (IOException unreadable) {
                // Then no launcher could be found there anyway.
            }
        }
        sockets.sort(Comparator.comparingLong(ControlSocket::pid));
        return sockets;
    }

    /** Clears away after launchers that were killed together with their cleaners, as all of a cgroup is. */
    static void removeAbandoned() {
        for (ControlSocket socket : all()) {
            if (socket.isAbandoned()) {
                socket.remove();
            }
        }
    }

    void remove() {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                Files.delete(file);
            }
            Files.delete(directory);
        } catch (IOException e) {
            LoggerFactory.getLogger("jrun.launch").debug("cannot remove {}: {}", directory, e.toString());
        }
    }

    /** The process id alone would not do, since containers may share the directory. */
    private boolean isAbandoned() {
        if (ProcessHandle.of(pid()).isPresent()) {
            return false;
        }
        try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            probe.configureBlocking(false);
            probe.connect(address());
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }

    public long pid() {
        String name = directory.getFileName().toString();
        return Long.parseLong(name.substring(PREFIX.length(), name.indexOf('-', PREFIX.length())));
    }

    public SocketChannel connect() throws IOException {
        return SocketChannel.open(address());
    }

    /** For a launcher that a client could not reach. */
    public String whyUnreachable() {
        if (!Files.exists(directory)) {
            return "it has ended";
        }
        return isOwn()
                ? "it is ending, or it or this jrun is out of descriptors, threads or disk space"
                : "it belongs to another user";
    }

    UnixDomainSocketAddress address() {
        return UnixDomainSocketAddress.of(directory.resolve("control"));
    }

    private boolean isOwn() {
        try {
            return (int) Files.getAttribute(directory, "unix:uid", LinkOption.NOFOLLOW_LINKS) == Self.userId();
        } catch (IOException gone) {
            return false;
        }
    }
}
