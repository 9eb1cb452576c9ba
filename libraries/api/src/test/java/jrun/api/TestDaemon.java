package jrun.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import jrun.api.wire.FrameReader;
import jrun.api.wire.ToDaemon;
import jrun.api.wire.ToRank;
import jrun.api.wire.Wire;

/** The least that serves a job's ranks on a Unix socket. */
final class TestDaemon implements AutoCloseable {
    final AtomicLong relayedBytes = new AtomicLong();
    final CompletableFuture<ToDaemon.Abort> abort = new CompletableFuture<>();

    private final Path socket;
    private final Future<?> accepting;
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<SocketChannel> channels = new CopyOnWriteArrayList<>();
    private final List<BlockingQueue<ToRank>> outboxes = new ArrayList<>();
    private final Map<String, byte[]> values = new HashMap<>();
    private final Map<Integer, Integer> fencing = new HashMap<>();
    private final List<Integer> departed = new ArrayList<>();

    TestDaemon(Path directory, int size) throws IOException {
        socket = directory.resolve("socket");
        server.bind(UnixDomainSocketAddress.of(socket));
        for (int rank = 0; rank < size; rank++) {
            outboxes.add(new LinkedBlockingQueue<>(List.of(new ToRank.Welcome(size, rank % 2, 2))));
        }
        accepting = threads.submit(() -> {
            while (true) {
                SocketChannel channel = server.accept();
                channels.add(channel);
                threads.submit(() -> serve(channel));
            }
        });
    }

    Map<String, String> environment(int rank) {
        return Map.of("JRUN_SOCKET", socket.toString(), "JRUN_RANK", "" + rank, "JRUN_SIZE", "" + outboxes.size());
    }

    @Override
    public void close() throws IOException {
        server.close();
        // The socket stays open until the thread that waits on it has woken.
        assertThat(accepting).failsWithin(Duration.ofSeconds(30));
        for (SocketChannel channel : channels) {
            channel.close();
        }
        threads.shutdownNow();
    }

    private Void serve(SocketChannel channel) throws IOException {
        FrameReader reader = new FrameReader();
        int rank = -1;
        try {
            while (reader.fill(channel) >= 0) {
                for (ByteBuffer body = reader.next(); body != null; body = reader.next()) {
                    ToDaemon message = Wire.decodeToDaemon(body);
                    if (!(message instanceof ToDaemon.Join join)) {
                        onMessage(rank, message);
                    } else if (join.rank() >= outboxes.size()) {
                        channel.write(Wire.encode(new ToRank.Refused("no such rank")));
                    } else {
                        rank = join.rank();
                        threads.submit(() -> {
                            while (true) {
                                channel.write(
                                        Wire.encode(outboxes.get(join.rank()).take()));
                            }
                        });
                    }
                }
            }
            return null;
        } finally {
            if (rank >= 0) {
                onLeft(rank);
            }
        }
    }

    private synchronized void onMessage(int rank, ToDaemon message) {
        BlockingQueue<ToRank> outbox = outboxes.get(rank);
        if (message instanceof ToDaemon.Send send) {
            relayedBytes.addAndGet(send.packet().length);
            outboxes.get(send.target()).add(new ToRank.Deliver(Wire.OWN_JOB, rank, send.packet()));
        } else if (message instanceof ToDaemon.Put put) {
            values.put(rank + "/" + put.key(), put.value());
        } else if (message instanceof ToDaemon.Get get) {
            outbox.add(new ToRank.Answer(get.request(), values.get(get.rank() + "/" + get.key())));
        } else if (message instanceof ToDaemon.HostOf hostOf) {
            outbox.add(new ToRank.Answer(hostOf.request(), ("n" + hostOf.rank() / 2).getBytes(UTF_8)));
        } else if (message instanceof ToDaemon.Mpi mpi) {
            if (mpi.finalized()) {
                outboxes.forEach(each -> each.add(new ToRank.Finalized(new int[] {rank})));
            }
            outbox.add(new ToRank.Answer(mpi.request(), null));
        } else if (message instanceof ToDaemon.Fence fence) {
            if (fencing.put(rank, fence.request()) != null) {
                outbox.add(new ToRank.Failed(fence.request(), "two fences at once"));
            }
            settleFence();
        } else {
            abort.complete((ToDaemon.Abort) message);
        }
    }

    private synchronized void onLeft(int rank) {
        departed.add(rank);
        outboxes.forEach(outbox -> outbox.add(new ToRank.Left(Wire.OWN_JOB, new int[] {rank})));
        settleFence();
    }

    private void settleFence() {
        if (fencing.size() == outboxes.size() || !departed.isEmpty()) {
            fencing.forEach((rank, request) -> outboxes.get(rank)
                    .add(
                            departed.isEmpty()
                                    ? new ToRank.Answer(request, null)
                                    : new ToRank.Failed(request, "left: " + departed)));
            fencing.clear();
        }
    }
}
