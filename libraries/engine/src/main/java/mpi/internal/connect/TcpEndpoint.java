package mpi.internal.connect;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import jrun.net.Contact;
import jrun.net.Interfaces;
import jrun.net.LocalAddress;
import jrun.net.Sockets;

/** A rank's TCP port, and the addresses that lead to it. */
record TcpEndpoint(ServerSocketChannel server, Contact contact, List<LocalAddress> ownAddresses) {
    static TcpEndpoint listen(int process, Transports settings, boolean loopbackOnly) throws IOException {
        Interfaces interfaces =
                loopbackOnly ? new Interfaces(List.of(), List.of()) : Interfaces.survey(settings.interfaces());
        if (!loopbackOnly && interfaces.usable().isEmpty()) {
            StringBuilder text = new StringBuilder("no network interface is left for TCP");
            for (Interfaces.Skipped skipped : interfaces.skipped()) {
                text.append("\n  ")
                        .append(skipped.address().describe())
                        .append(": ")
                        .append(skipped.reason());
            }
            throw new IOException(text + "\nCheck btl_tcp_if_include and btl_tcp_if_exclude");
        }
        ServerSocketChannel server = bind(settings, loopbackOnly);
        InetSocketAddress bound = (InetSocketAddress) server.getLocalAddress();
        List<InetSocketAddress> addresses = new ArrayList<>(loopbackOnly ? List.of(bound) : List.of());
        for (LocalAddress local : interfaces.usable()) {
            addresses.add(new InetSocketAddress(local.address(), bound.getPort()));
        }
        return new TcpEndpoint(server, new Contact(process, addresses), interfaces.all());
    }

    private static ServerSocketChannel bind(Transports settings, boolean loopbackOnly) throws IOException {
        if (settings.ports().isAny() && !loopbackOnly) {
            try {
                return Sockets.listen(settings.jrunPorts(), false);
            } catch (IOException allTaken) {
                // The range may have been meant for the launcher alone, with nothing between the nodes.
            }
        }
        return Sockets.listen(settings.ports(), loopbackOnly);
    }
}
