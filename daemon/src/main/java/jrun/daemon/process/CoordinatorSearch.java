package jrun.daemon.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import jrun.daemon.command.Coordinator;
import jrun.daemon.command.FrameworkVariables;
import jrun.net.Addresses;
import jrun.net.Attempt;
import jrun.net.Contact;
import jrun.net.InterfaceFilter;
import jrun.net.Interfaces;
import jrun.net.LocalAddress;
import jrun.net.PortRange;
import jrun.net.Race;
import jrun.net.Secret;
import jrun.net.Sockets;
import jrun.oob.Connection;
import jrun.oob.LinkTiming;
import jrun.oob.Network;
import jrun.oob.OobConfig;
import jrun.oob.TcpNetwork;
import jrun.protocol.Answers;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOrder;
import jrun.protocol.JobReport;
import jrun.protocol.spec.Framework;

/**
 * Finds a framework's {@link Coordinator} before any rank starts. Rank 0's node listens on a free port, the others race
 * its addresses as a daemon does the launcher's, and then it lets go of the port. It blocks.
 */
final class CoordinatorSearch {
    private static final int OWNER = 0;
    private static final int CALLER = 1;
    private static final Duration DIAL_TIMEOUT = Duration.ofSeconds(30);

    private final JobChannel channel;
    private final RankLinks links;
    private final Secret secret;
    private final Answers answers;

    CoordinatorSearch(JobChannel channel, RankLinks links, Secret clusterSecret, Answers answers) {
        this.channel = channel;
        this.links = links;
        this.secret = clusterSecret.derive("coordinator of " + channel.launch().uniqueId());
        this.answers = answers;
    }

    Coordinator run() throws IOException {
        if (channel.ranks().length == channel.size()) {
            try (ServerSocketChannel free = Sockets.listen(ports(), false)) {
                return at(InetAddress.getLoopbackAddress(), free.socket().getLocalPort());
            }
        }
        try (Network network = network()) {
            return channel.isLocal(0) ? offer(network) : find(network);
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private Coordinator offer(Network network) throws IOException {
        int port = network.listen(Connection::close);
        List<InetAddress> own = links.loopbackOnly()
                ? List.of(InetAddress.getLoopbackAddress())
                : Interfaces.survey(links.interfaces()).usable().stream()
                        .map(LocalAddress::address)
                        .toList();
        Contact contact = new Contact(
                OWNER,
                own.stream()
                        .map(address -> new InetSocketAddress(address, port))
                        .toList());
        answers.ask(new JobReport.CoordinatorListening(channel.job(), contact.toUri()));
        awaitContact();
        return at(Addresses.parseLiteral(awaitAll()).orElseThrow(), port);
    }

    private Coordinator find(Network network) throws IOException {
        InetSocketAddress reached = dial(network, awaitContact());
        answers.ask(new JobReport.CoordinatorReached(channel.job(), Addresses.format(reached.getAddress())));
        awaitAll();
        return at(reached.getAddress(), reached.getPort());
    }

    private Contact awaitContact() throws IOException {
        return Contact.parse(answers.await(JobOrder.FindCoordinator.class, "the addresses of rank 0's host")
                .contact());
    }

    private String awaitAll() throws IOException {
        return answers.await(JobOrder.CoordinatorFound.class, "all hosts to reach that of rank 0")
                .address();
    }

    private InetSocketAddress dial(Network network, Contact contact) throws IOException {
        CompletableFuture<InetSocketAddress> reached = new CompletableFuture<>();
        network.dial(contact, List.of(), Race.Retry.IF_BUSY, new Network.DialListener() {
            @Override
            public void onConnected(Connection connection) {
                reached.complete(connection.remoteAddress());
                connection.close();
            }

            @Override
            public void onFailed(List<Attempt> attempts) {
                StringBuilder text = new StringBuilder("no address leads to ")
                        .append(channel.launch().spec().firstHost())
                        .append(", where rank 0 runs. --oob-ports chooses the port of its server,")
                        .append(" but gloo and NCCL need all ports open between the hosts");
                attempts.forEach(attempt -> text.append("\n  ").append(attempt.describe()));
                reached.completeExceptionally(new IOException(text.toString()));
            }
        });
        try {
            return reached.join();
        } catch (CompletionException e) {
            throw new IOException(Objects.requireNonNull(e.getCause()).getMessage());
        }
    }

    private static Coordinator at(InetAddress host, int port) throws IOException {
        InetSocketAddress address = new InetSocketAddress(host, port);
        String source = Sockets.sourceFor(address);
        return new Coordinator(
                address,
                Interfaces.survey(InterfaceFilter.ALL).all().stream()
                        .filter(own -> Addresses.format(own.address()).equals(source))
                        .map(LocalAddress::interfaceName)
                        .findFirst());
    }

    private Network network() {
        return new TcpNetwork(
                new OobConfig(
                        channel.isLocal(0) ? OWNER : CALLER,
                        secret,
                        ports(),
                        links.loopbackOnly(),
                        links.connectTimeout(),
                        Collections.max(List.of(DIAL_TIMEOUT, links.connectTimeout())),
                        new LinkTiming(links.heartbeatTimeout()),
                        false),
                channel.loop());
    }

    private PortRange ports() {
        return links.ports().isAny() && channel.launch().framework().orElseThrow() == Framework.JAX
                ? PortRange.parse(FrameworkVariables.FIRST_JAX_PORT + "-65535")
                : links.ports();
    }
}
