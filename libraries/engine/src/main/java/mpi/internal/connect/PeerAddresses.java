package mpi.internal.connect;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import jrun.net.Contact;
import jrun.net.DialOrder;
import jrun.net.LocalAddress;

/** The addresses that another rank has published, and which of them are known to be its own. */
final class PeerAddresses {
    private final PeerRegistry registry;
    private final List<LocalAddress> ownAddresses;
    private final int peer;

    /** The far ends of connections that passed the handshake, latest first. */
    private final List<InetAddress> proven = new ArrayList<>();

    /** Those at which a new connection has carried nothing, latest last. */
    private final List<InetAddress> stalled = new ArrayList<>();

    private List<InetSocketAddress> published = List.of();

    PeerAddresses(PeerRegistry registry, List<LocalAddress> ownAddresses, int peer) {
        this.registry = registry;
        this.ownAddresses = ownAddresses;
        this.peer = peer;
    }

    List<InetSocketAddress> inDialOrder() throws IOException {
        if (published.isEmpty()) {
            String contact = RankContact.of(registry, peer).contact();
            if (contact.isEmpty()) {
                throw new IOException(
                        "it expects shared memory, which this rank does not use. Give all ranks the same btl");
            }
            published = Contact.parse(contact).addresses();
        }
        List<InetSocketAddress> order = DialOrder.of(published, proven, ownAddresses);
        for (InetAddress address : stalled) {
            for (InetSocketAddress target : published) {
                if (target.getAddress().equals(address) && order.remove(target)) {
                    order.add(target);
                }
            }
        }
        return order;
    }

    /** The latest connection has carried nothing, as on a path that loses large packets. */
    void onStalled() {
        if (!proven.isEmpty()) {
            stalled.remove(proven.get(0));
            stalled.add(proven.get(0));
        }
    }

    void onProven(SocketChannel channel) throws IOException {
        InetAddress address = ((InetSocketAddress) channel.getRemoteAddress()).getAddress();
        proven.remove(address);
        proven.add(0, address);
    }

    boolean isProven(InetSocketAddress target) {
        return proven.contains(target.getAddress());
    }

    /**
     * Whether what accepts at this address, and then says nothing, may be taken for the rank. A stranger does the same,
     * so an address that is not proven counts only while none is, and only if it does not lead back to this host.
     */
    boolean mayBeThePeer(InetSocketAddress target) {
        boolean anyProven = false;
        boolean allOwn = true;
        for (InetSocketAddress address : published) {
            anyProven |= isProven(address);
            allOwn &= isOwn(address);
        }
        return anyProven ? isProven(target) : allOwn || !isOwn(target);
    }

    private boolean isOwn(InetSocketAddress target) {
        for (LocalAddress local : ownAddresses) {
            if (local.address().equals(target.getAddress())) {
                return true;
            }
        }
        return false;
    }
}
