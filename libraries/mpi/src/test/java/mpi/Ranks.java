package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import mpi.internal.comm.MpiSession;
import mpi.internal.comm.ThreadJob;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Runs a job whose ranks are threads. Their links are real: mapped files, Unix sockets, and TCP on loopback. */
final class Ranks {
    enum Transport {
        SHARED_MEMORY,
        TCP,
        /** Two ranks to a host. */
        MIXED
    }

    interface Program {
        void run(Intracomm world) throws Exception;
    }

    private final int size;
    private final Transport transport;
    private final CyclicBarrier fence;
    private final Map<String, String> environment = new HashMap<>();
    private final Set<Integer> died = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<ThreadJob> job = new CompletableFuture<>();
    private Optional<Ranks> neighbour = Optional.empty();
    private boolean manyThreads;
    private int ranksPerHost;
    private UnaryOperator<byte[]> published = UnaryOperator.identity();

    Ranks(int size, Transport transport) {
        this.size = size;
        this.transport = transport;
        this.ranksPerHost = transport == Transport.MIXED ? 2 : size;
        this.fence = new CyclicBarrier(size);
    }

    static void run(int size, Transport transport, Program program) {
        new Ranks(size, transport).run(program);
    }

    static void fails(int errorClass, String words, ThrowingCallable call) {
        assertThatExceptionOfType(MPIException.class)
                .isThrownBy(call)
                .withMessageContaining(words)
                .extracting(MPIException::getErrorClass)
                .isEqualTo(errorClass);
    }

    Ranks with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    /** Gives each rank a host of its own, with these relays between them. */
    Ranks apart(Relays relays) {
        ranksPerHost = 1;
        published = relays::standBefore;
        return this;
    }

    Ranks multithreaded() {
        manyThreads = true;
        return this;
    }

    /** Puts this job into the pool of one that has been started. */
    Ranks beside(Ranks other) {
        neighbour = Optional.of(other);
        return this;
    }

    /** Waits for all ranks outside MPI. */
    void meet() {
        try {
            fence.await();
        } catch (InterruptedException | BrokenBarrierException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Ends a rank as KILL would. Its program must return next. */
    void die(Intracomm world) {
        died.add(world.getRank());
        job.join().leave(world.getRank());
    }

    static void finish(Intracomm world) {
        world.session().close(world::check);
    }

    Optional<String> waitOf(int rank) {
        return job.join().waitOf(rank);
    }

    Map<Integer, byte[]> contacts() {
        return job.join().contacts();
    }

    Path directory() {
        return Path.of(environment.get("JRUN_SHM_DIR"));
    }

    void run(Program program) {
        ExecutorService threads = Executors.newCachedThreadPool(task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        });
        try {
            Path directory = Files.createTempDirectory("mpi");
            // Some tests expect a rank to fail.
            directory.toFile().deleteOnExit();
            environment.putIfAbsent("JRUN_SHM_DIR", directory.toString());
            environment.put("OMPI_MCA_btl", transport == Transport.TCP ? "self,tcp" : "^openib");
            job.complete(neighbour
                    .map(other -> other.job.join().beside(size, environment))
                    .orElseGet(() -> new ThreadJob(size, environment)));
            job.join().spread(ranksPerHost, published);
            CompletionService<Void> ranks = new ExecutorCompletionService<>(threads);
            IntStream.range(0, size).forEach(rank -> ranks.submit(() -> runRank(rank, program)));
            for (int ended = 0; ended < size; ended++) {
                Future<Void> rank = ranks.poll(120, TimeUnit.SECONDS);
                assertThat(rank)
                        .as(() -> "a hang in " + Thread.getAllStackTraces().keySet())
                        .isNotNull();
                rank.get();
            }
            if (!died.isEmpty()) {
                // A killed rank cannot remove its files. In a real job, its daemon does.
                try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
                    for (Path file : files) {
                        Files.deleteIfExists(file);
                    }
                }
            }
            // This fails if a rank has left a file behind.
            Files.delete(directory);
        } catch (ExecutionException e) {
            throw new AssertionError(e.getCause().toString(), e.getCause());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        } finally {
            threads.shutdownNow();
        }
    }

    private Void runRank(int rank, Program program) throws Exception {
        job.join().enter(rank);
        Intracomm world = new Intracomm();
        MpiSession session = MpiSession.open(manyThreads);
        world.bind(session, world, session.world, MPI.ERRORS_RETURN);
        program.run(world);
        if (!session.isFinalized() && !died.contains(rank)) {
            finish(world);
        }
        return null;
    }
}
