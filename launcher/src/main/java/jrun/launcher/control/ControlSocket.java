package jrun.launcher.control;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import jrun.daemon.os.Self;
import jrun.net.Entropy;

/**
 * Where a launcher listens: in a directory named {@code jrun-launcher-PID-RANDOM} that only its user can enter. TMPDIR
 * plays no part, since the terminal that asks may have another.
 */
public record ControlSocket(Path directory) {
    static final List<Path> PARENTS = List.of(Path.of("/tmp"), Path.of("/dev/shm"), Path.of("/var/tmp"));

    private static final String PREFIX = "jrun-launcher-";

    static ControlSocket newIn(Path parent) {
        return new ControlSocket(parent.resolve(PREFIX + ProcessHandle.current().pid() + "-" + Entropy.hex(8)));
    }

    /** Those of this user's launchers on this host, oldest first as far as process ids tell. */
    public static List<ControlSocket> all() {
        List<ControlSocket> sockets = new ArrayList<>();
        for (Path parent : PARENTS) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent, PREFIX + "*")) {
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
