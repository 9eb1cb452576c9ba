package jrun.oob;

import static jrun.oob.Endpoint.LONG;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Makes endpoints and sockets on loopback, and closes them after each test. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class NetworkFixture {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    Endpoint endpoint(int name) {
        return endpoint(Endpoint.config(name, LONG, LONG, LONG));
    }

    Endpoint endpoint(OobConfig config) {
        return keep(new Endpoint(config, 1024));
    }

    RawPeer connect(InetSocketAddress address) throws IOException {
        return keep(RawPeer.connect(address));
    }

    /** A listener that says nothing unless the test makes it. */
    ServerSocket server() throws IOException {
        return keep(new ServerSocket(0, 50, Endpoint.loopback(0).getAddress()));
    }

    static InetSocketAddress addressOf(ServerSocket server) {
        return Endpoint.loopback(server.getLocalPort());
    }

    record RawPair(Endpoint.Peer real, RawPeer raw) {}

    RawPair rawPair(Duration heartbeatTimeout) throws Exception {
        Endpoint listener = endpoint(Endpoint.config(0, LONG, LONG, heartbeatTimeout));
        RawPeer raw = connect(listener.listen());
        raw.authenticate(1);
        return new RawPair(listener.nextLink(), raw);
    }
}
