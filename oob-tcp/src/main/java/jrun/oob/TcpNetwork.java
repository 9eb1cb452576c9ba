package jrun.oob;

import io.netty.channel.ChannelException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import jrun.net.Addresses;
import jrun.net.Attempt;
import jrun.net.Contact;
import jrun.net.DialOrder;
import jrun.net.InterfaceFilter;
import jrun.net.Interfaces;
import jrun.net.LocalAddress;
import jrun.net.Race;
import jrun.net.Secret;
import jrun.net.Sockets;
import jrun.net.Tls;
import jrun.oob.Network.DialListener;
import org.jspecify.annotations.Nullable;

/** A {@link Network} over TCP, with one thread of its own. The constructor and {@link #listen} suit any thread. */
public final class TcpNetwork implements Network {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(1);

    static {
        NettyTuning.apply();
    }

    private final OobConfig config;
    private final Reactor reactor;
    private final OpenConnections connections;
    private final Race.Settings raceSettings;
    private final int queueLength;
    private volatile @Nullable Acceptor acceptor;

    /**
     * Starts the network thread.
     *
     * @param owner runs every callback, one at a time and in order
     * @throws UncheckedIOException with a message fit for the user, if the process is out of descriptors or has no TLS
     */
    public TcpNetwork(OobConfig config, Executor owner) {
        this(
                config,
                owner,
                PendingHandshakes.queueLength(Sockets.descriptorLimit().orElse(0)));
    }

    TcpNetwork(OobConfig config, Executor owner, int queueLength) {
        Secret.warmUp();
        this.config = config;
        this.queueLength = queueLength;
        Tls tls;
        try {
            tls = config.encrypt() ? new Tls(config.secret(), Tls.Cipher.CHACHA20_POLY1305) : null;
            this.reactor = new Reactor(owner);
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        } catch (ChannelException e) {
            throw new UncheckedIOException("cannot start the network: " + Sockets.describe(e), new IOException(e));
        }
        this.connections = new OpenConnections(reactor, config, tls);
        this.raceSettings = new Race.Settings(config.connectTimeout(), config.dialTimeout(), Sockets::sourceFor);
        reactor.repeat(connections::onTick, config.timing().tick());
    }

    @Override
    public int listen(Consumer<Connection> accepted) throws IOException {
        if (acceptor != null) {
            throw new IllegalStateException("the network is listening already");
        }
        ServerSocketChannel socket = Sockets.listen(config.ports(), config.loopbackOnly());
        InetSocketAddress bound = (InetSocketAddress) socket.getLocalAddress();
        Acceptor started = new Acceptor(
                socket, reactor, new PendingHandshakes(config, reactor, connections, accepted, queueLength));
        acceptor = started;
        if (!reactor.execute(started::start)) {
            socket.close();
            throw new IOException("cannot listen: the network is closed");
        }
        Trace.LOG.debug("peer {} listening on {}", config.name(), Addresses.format(bound));
        return bound.getPort();
    }

    @Override
    public Runnable dial(Contact peer, List<InetAddress> likely, Race.Retry retry, DialListener listener) {
        AtomicReference<Dial> dial = new AtomicReference<>();
        List<InetAddress> preferred = List.copyOf(likely);
        reactor.execute(() -> {
            List<InetSocketAddress> addresses = peer.addresses();
            List<InetSocketAddress> targets =
                    addresses.size() > 1 ? DialOrder.of(addresses, preferred, ownAddresses()) : addresses;
            dial.set(run(Race.dial(targets, raceSettings, retry, config.name(), System.nanoTime()), peer, listener));
        });
        return () -> reactor.execute(() -> Objects.requireNonNull(dial.get()).cancel());
    }

    @Override
    public void probe(Contact peer, Consumer<List<Attempt>> done) {
        DialListener listener = new DialListener() {
            @Override
            public void onConnected(Connection connection) {
                throw new IllegalStateException("a probe makes no connection");
            }

            @Override
            public void onFailed(List<Attempt> attempts) {
                done.accept(attempts);
            }
        };
        reactor.execute(() -> run(Race.probe(peer.addresses(), raceSettings, System.nanoTime()), peer, listener));
    }

    @Override
    public Optional<String> acceptFailure() {
        Acceptor listening = acceptor;
        return listening == null ? Optional.empty() : listening.failure();
    }

    @Override
    public void close() {
        reactor.silence();
        CountDownLatch allClosed = new CountDownLatch(1);
        // An interrupt from before must not cost the last messages.
        boolean interrupted = Thread.interrupted();
        try {
            try {
                if (reactor.execute(() -> closeAll(allClosed))) {
                    allClosed.await(
                            TcpConnection.CLOSE_TIMEOUT.plus(STOP_TIMEOUT).toNanos(), TimeUnit.NANOSECONDS);
                }
            } finally {
                reactor.stop(STOP_TIMEOUT);
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private Dial run(Race race, Contact peer, DialListener listener) {
        Dial dial = new Dial(config, reactor, connections, peer.name(), race, listener);
        dial.onTime();
        return dial;
    }

    private void closeAll(CountDownLatch allClosed) {
        Acceptor listening = acceptor;
        if (listening != null) {
            listening.close();
        }
        connections.closeAll(allClosed::countDown);
    }

    private static List<LocalAddress> ownAddresses() {
        try {
            return Interfaces.survey(InterfaceFilter.ALL).all();
        } catch (IOException e) {
            Trace.LOG.debug("dialing in the order given, as interfaces are unknown: {}", Sockets.describe(e));
            return List.of();
        }
    }
}
