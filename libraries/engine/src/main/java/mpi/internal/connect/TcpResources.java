package mpi.internal.connect;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.List;
import jrun.net.LocalAddress;
import jrun.net.Secret;
import jrun.net.Tls;
import mpi.internal.link.ChunkPool;
import mpi.internal.link.PeerSocket;
import mpi.internal.link.PlainSocket;
import mpi.internal.link.TlsSocket;
import org.jspecify.annotations.Nullable;

/** What all of a rank's TCP links share. */
final class TcpResources {
    final Secret secret;
    final LinkTimes times;
    final List<LocalAddress> ownAddresses;
    final ChunkPool pool = new ChunkPool();

    private final PeerRegistry registry;
    private final boolean encrypts;
    private @Nullable Tls tls;

    TcpResources(PeerRegistry registry, Transports settings, List<LocalAddress> ownAddresses) throws IOException {
        this.registry = registry;
        this.ownAddresses = ownAddresses;
        secret = registry.secret();
        times = settings.times();
        encrypts = settings.isEncrypted();
        if (encrypts && registry.localSize() < registry.size()) {
            // It takes too long to do within the deadline of a first connection.
            tls();
        }
    }

    /** Takes a connection that has just passed the handshake. */
    PeerSocket socket(SocketChannel channel, int peer, boolean dialed) throws IOException {
        if (!encrypts || RankContact.of(registry, peer).host().equals(registry.host())) {
            return new PlainSocket(channel);
        }
        int self = registry.self();
        return new TlsSocket(channel, dialed ? tls().forDialer(self, peer) : tls().forListener(peer, self));
    }

    private Tls tls() throws IOException {
        if (tls == null) {
            tls = new Tls(secret, Tls.Cipher.AES_128_GCM);
        }
        return tls;
    }
}
