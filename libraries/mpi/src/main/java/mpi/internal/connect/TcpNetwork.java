package mpi.internal.connect;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.List;
import jrun.net.LocalAddress;
import jrun.net.Secret;
import jrun.net.Tls;
import mpi.internal.link.ChunkPool;
import mpi.internal.link.PlainWire;
import mpi.internal.link.TlsWire;
import mpi.internal.link.Wire;
import org.jspecify.annotations.Nullable;

/** What all of a rank's TCP links share. */
final class TcpNetwork {
    final Secret secret;
    final LinkTimes times;
    final List<LocalAddress> ownAddresses;
    final ChunkPool pool = new ChunkPool();

    private final PeerRegistry registry;
    private final @Nullable Tls tls;

    TcpNetwork(PeerRegistry registry, Transports settings, List<LocalAddress> ownAddresses) throws IOException {
        this.registry = registry;
        this.ownAddresses = ownAddresses;
        secret = registry.secret();
        times = settings.times();
        tls = settings.isEncrypted() && registry.localSize() < registry.size() ? new Tls(secret) : null;
    }

    /** Takes a connection that has just passed the handshake. */
    Wire wire(SocketChannel channel, int peer, boolean dialed) throws IOException {
        if (tls == null || RankContact.of(registry, peer).host().equals(registry.host())) {
            return new PlainWire(channel);
        }
        int rank = registry.rank();
        return new TlsWire(channel, dialed ? tls.forDialer(rank, peer) : tls.forListener(peer, rank));
    }
}
