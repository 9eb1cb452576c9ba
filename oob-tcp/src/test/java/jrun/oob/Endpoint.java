package jrun.oob;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jrun.net.Addresses;
import jrun.net.Attempt;
import jrun.net.Contact;
import jrun.net.PortRange;
import jrun.net.Race;
import jrun.net.Secret;

/** A real network with its owner's thread, and queues of all that it reports. */
final class Endpoint implements AutoCloseable {
    static final Secret SECRET = Secret.generate();
    static final Duration LONG = Duration.ofSeconds(60);
    static final byte[] EMPTY = {};

    final ExecutorService owner = Executors.newSingleThreadExecutor();
    final BlockingQueue<Peer> linked = new LinkedBlockingQueue<>();
    final BlockingQueue<Attempt> failedAttempts = new LinkedBlockingQueue<>();
    final BlockingQueue<List<Attempt>> failedDials = new LinkedBlockingQueue<>();
    final TcpNetwork network;

    Endpoint(OobConfig config, int queueLength) {
        network = new TcpNetwork(config, owner, queueLength);
    }

    static OobConfig config(int name, Duration connectTimeout, Duration dialTimeout, Duration heartbeatTimeout) {
        return new OobConfig(
                name,
                SECRET,
                PortRange.ANY,
                true,
                connectTimeout,
                dialTimeout,
                new LinkTiming(heartbeatTimeout),
                false);
    }

    static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(Addresses.parseLiteral("127.0.0.1").orElseThrow(), port);
    }

    static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
        T item = queue.poll(LONG.toSeconds(), TimeUnit.SECONDS);
        assertThat(item).as("the awaited event").isNotNull();
        return item;
    }

    InetSocketAddress listen() throws IOException {
        return loopback(network.listen(this::adopt));
    }

    void dial(int name, InetSocketAddress... addresses) {
        network.dial(new Contact(name, List.of(addresses)), List.of(), Race.Retry.IF_BUSY, new Network.DialListener() {
            @Override
            public void onAttemptFailed(Attempt attempt) {
                failedAttempts.add(attempt);
            }

            @Override
            public void onConnected(Connection link) {
                adopt(link);
            }

            @Override
            public void onFailed(List<Attempt> attempts) {
                failedDials.add(attempts);
            }
        });
    }

    List<Attempt> probe(int name, InetSocketAddress... addresses) throws InterruptedException {
        BlockingQueue<List<Attempt>> result = new LinkedBlockingQueue<>();
        network.probe(new Contact(name, List.of(addresses)), result::add);
        return next(result);
    }

    Peer nextLink() throws InterruptedException {
        return next(linked);
    }

    @Override
    public void close() {
        network.close();
        owner.shutdownNow();
    }

    private void adopt(Connection link) {
        Peer peer = new Peer(link);
        link.start(peer);
        linked.add(peer);
    }

    /** One link, as its owner sees it. */
    final class Peer implements Connection.Receiver {
        final BlockingQueue<byte[]> messages = new LinkedBlockingQueue<>();
        final BlockingQueue<String> losses = new LinkedBlockingQueue<>();
        final BlockingQueue<Connection.Ending> endings = new LinkedBlockingQueue<>();
        final BlockingQueue<Receipt> receipts = new LinkedBlockingQueue<>();
        final BlockingQueue<Boolean> silences = new LinkedBlockingQueue<>();
        final BlockingQueue<Boolean> pauses = new LinkedBlockingQueue<>();
        final Connection link;

        Peer(Connection link) {
            this.link = link;
        }

        /** Uses the link on its owner's thread, and waits for that. */
        void use(Consumer<Connection> action) {
            CompletableFuture.runAsync(() -> action.accept(link), owner).join();
        }

        void send(byte[] message) {
            use(link -> link.send(EMPTY, message));
        }

        @Override
        public void onMessage(byte[] message) {
            messages.add(message);
        }

        @Override
        public void onReceipt(Receipt receipt) {
            receipts.add(receipt);
        }

        @Override
        public void onSilence(boolean silent) {
            silences.add(silent);
        }

        @Override
        public void onPause(boolean paused) {
            pauses.add(paused);
        }

        @Override
        public void onEnded(Connection.Ending ending, String reason) {
            endings.add(ending);
            losses.add(reason);
        }
    }
}
