package mpi.internal.connect;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import jdk.net.ExtendedSocketOptions;
import jrun.net.Sockets;

/**
 * An idle connection to the port of a rank that does not answer. The kernel of a stopped rank still accepts it, and
 * answers its keep-alive probes; so while it lasts, the path works and the rank exists. The link's own connection
 * cannot tell that, because TCP sends no such probes while it has anything else to send.
 */
final class PortWatch implements Selectable {
    private static final int PROBE_SECONDS = 1;
    private static final int PROBES = 3;

    private final Selector selector;
    private final SocketChannel channel;
    private final long connectByNanos;

    PortWatch(Selector selector, InetSocketAddress target, long connectNanos) throws IOException {
        this.selector = selector;
        connectByNanos = System.nanoTime() + connectNanos;
        channel = Sockets.openFor(target);
        try {
            channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true)
                    .setOption(ExtendedSocketOptions.TCP_KEEPIDLE, PROBE_SECONDS)
                    .setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, PROBE_SECONDS)
                    .setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, PROBES)
                    .configureBlocking(false);
            channel.register(selector, channel.connect(target) ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT, this);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    boolean isAnswered() {
        return channel.isOpen() && channel.isConnected();
    }

    boolean hasFailed() {
        return !channel.isOpen() || (!channel.isConnected() && System.nanoTime() - connectByNanos > 0);
    }

    void close() {
        Sockets.closeQuietly(channel);
    }

    @Override
    public void onReady() {
        try {
            if (!channel.isConnected()) {
                if (channel.finishConnect()) {
                    channel.register(selector, SelectionKey.OP_READ, this);
                }
            } else if (channel.read(ByteBuffer.allocate(1)) != 0) {
                close();
            }
        } catch (IOException lost) {
            close();
        }
    }
}
