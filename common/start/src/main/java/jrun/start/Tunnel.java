package jrun.start;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import jrun.os.Threads;

/**
 * Carries a link inside ssh's stdin and stdout, which needs no port forwarding and works with any launch agent. Each
 * side joins those streams to a loopback socket, so the link above is an ordinary one, handshake and all.
 */
public final class Tunnel {
    /** The daemon's last line of text on stdout. What follows is the link. */
    public static final String OPENING = "@jrun-tunnel";

    private Tunnel() {}

    /** Copies both ways until either side ends, and blocks until then. */
    public static void join(Socket socket, InputStream in, OutputStream out) throws IOException {
        socket.setTcpNoDelay(true);
        InputStream fromSocket = socket.getInputStream();
        Threads.start("tunnel", () -> {
            try (out) {
                copy(fromSocket, out);
            } catch (IOException ended) {
                // The link above notices, and says more than this could.
            }
        });
        copy(in, socket.getOutputStream());
        socket.shutdownOutput();
    }

    private static void copy(InputStream from, OutputStream to) throws IOException {
        byte[] buffer = new byte[64 << 10];
        for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
            to.write(buffer, 0, count);
            to.flush();
        }
    }
}
