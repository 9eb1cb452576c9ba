package jrun.daemon.wireup;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import jrun.daemon.wireup.RankSockets.Connection;
import jrun.net.Sockets;
import jrun.os.Threads;
import jrun.protocol.JobChannel;
import org.slf4j.LoggerFactory;

/**
 * A TCP port on loopback, for the MPI libraries, which cannot use a Unix socket. Other users' connections are closed
 * before a byte is read, and of those that have yet to say which rank they are, only the newest are kept.
 */
public abstract class LoopbackPort implements RankSockets.AcceptHandler {
    private static final int SPARE_CONNECTIONS = 64;

    protected final JobChannel channel;
    private final RankSockets sockets;
    private final Deque<Connection> anonymous = new ArrayDeque<>();
    private final int maxAnonymous;
    private volatile int port;

    protected LoopbackPort(JobChannel channel, RankSockets sockets) {
        this.channel = channel;
        this.sockets = sockets;
        this.maxAnonymous = channel.ranks().length + SPARE_CONNECTIONS;
    }

    /** A port of the IPv4 loopback address, whichever family the JVM prefers. */
    public static InetSocketAddress at(int port) throws IOException {
        return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
    }

    /** Call it once, when the subclass is ready for sessions. */
    protected final void open() throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.INET);
        try {
            listener.bind(at(0), RankSockets.BACKLOG);
        } catch (BindException loopbackIsDown) {
            // Only native MPI needs it, and that reports that it cannot connect.
            LoggerFactory.getLogger("jrun.launch").debug("no port for MPI libraries: {}", loopbackIsDown.toString());
            listener.close();
            return;
        }
        port = ((InetSocketAddress) listener.getLocalAddress()).getPort();
        sockets.listen(listener, this);
    }

    /** As {@code host:port}. */
    protected final String address() {
        return "127.0.0.1:" + port;
    }

    protected abstract RankSockets.Session serve(Connection connection);

    /** This connection has turned out to be a rank's. */
    public final void recognize(Connection connection) {
        anonymous.remove(connection);
    }

    @Override
    public final void onArrivals(List<SocketChannel> arrivals, Runnable next) {
        Threads.start("check connections", () -> {
            try {
                List<SocketChannel> ours = SocketOwners.keepOurs(arrivals, port);
                // Both libraries ask where all ranks are.
                channel.loop().execute(() -> channel.withOutline(known -> admit(ours, next)));
            } catch (IOException e) {
                arrivals.forEach(Sockets::closeQuietly);
                channel.loop().execute(() -> sockets.fail(e));
            }
        });
    }

    private void admit(List<SocketChannel> ours, Runnable next) {
        for (SocketChannel socket : ours) {
            try {
                socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
                anonymous.add(sockets.attach(socket, this::serve));
            } catch (IOException gone) {
                Sockets.closeQuietly(socket);
            }
        }
        while (anonymous.size() > maxAnonymous) {
            anonymous.remove().close();
        }
        next.run();
    }
}
