package jrun.daemon.pmix;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import jrun.daemon.wireup.LoopbackPort;
import jrun.net.Sockets;

/**
 * The only way to libpmix's own port. libpmix believes whoever connects, so the helper has the kernel drop every packet
 * that does not come from one port number. This holds that number on all addresses, which the kernel lets it share with
 * sockets of the same user alone, and makes each connection from another address of the loopback network.
 */
final class ReservedPort {
    private static final int FIRST_ADDRESS = 0x7F010001;
    private static final int ADDRESSES = 1 << 22;
    private static final int CONNECT_MILLIS = 2000;

    private final SocketChannel holder;
    private final int port;
    private int connections;

    ReservedPort() throws IOException {
        holder = bind(0, 0);
        port = holder.socket().getLocalPort();
    }

    int port() {
        return port;
    }

    /** The kernel completes it without libpmix, so it does not keep the loop waiting. */
    SocketChannel connect(int serverPort) throws IOException {
        SocketChannel socket = bind(FIRST_ADDRESS + connections++ % ADDRESSES, port);
        try {
            socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
            socket.socket().connect(LoopbackPort.at(serverPort), CONNECT_MILLIS);
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    void close() {
        Sockets.closeQuietly(holder);
    }

    private static SocketChannel bind(int address, int port) throws IOException {
        SocketChannel socket = SocketChannel.open(StandardProtocolFamily.INET);
        try {
            byte[] bytes = ByteBuffer.allocate(Integer.BYTES).putInt(address).array();
            return socket.setOption(StandardSocketOptions.SO_REUSEPORT, true)
                    .bind(new InetSocketAddress(InetAddress.getByAddress(bytes), port));
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
