package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BrokenBarrierException;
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
import jrun.net.Secret;
import mpi.internal.connect.PeerRegistry;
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

    /** What a rank gets where jrun would end the job. */
    static final class Aborted extends RuntimeException {
        private static final long serialVersionUID = 1;

        Aborted(int status, String reason) {
            super(status + ": " + reason);
        }
    }

    private final int size;
    private final Transport transport;
    private final Map<Integer, byte[]> contacts = new ConcurrentHashMap<>();
    private final Set<Integer> finalized = ConcurrentHashMap.newKeySet();
    private final Set<Integer> died = ConcurrentHashMap.newKeySet();
    private final CyclicBarrier fence;
    private final Secret secret = Secret.generate();
    private final Map<String, String> environment =
            new HashMap<>(Map.of("JRUN_LOOPBACK", "1", "JRUN_OVERSUBSCRIBED", "1"));
    private int threadLevel = MPI.THREAD_SINGLE;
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
        threadLevel = MPI.THREAD_MULTIPLE;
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

    /** Ends a rank that has no links, as the launcher would tell of its death. */
    void die(Intracomm world) {
        died.add(world.getRank());
        world.session().close();
    }

    Map<Integer, byte[]> contacts() {
        return contacts;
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
            environment.putIfAbsent("JRUN_SHM_DIR", directory.toString());
            environment.put("OMPI_MCA_btl", transport == Transport.TCP ? "self,tcp" : "^openib");
            CompletionService<Void> ranks = new ExecutorCompletionService<>(threads);
            IntStream.range(0, size).forEach(rank -> ranks.submit(() -> runRank(rank, program)));
            for (int ended = 0; ended < size; ended++) {
                Future<Void> rank = ranks.poll(120, TimeUnit.SECONDS);
                assertThat(rank)
                        .as(() -> "a hang in " + Thread.getAllStackTraces().keySet())
                        .isNotNull();
                rank.get();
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
        Intracomm world = new Intracomm();
        MpiSession session = new MpiSession(new Member(rank), environment, threadLevel, world, new Intracomm());
        world.setErrhandler(MPI.ERRORS_RETURN);
        program.run(world);
        if (!session.isFinalized()) {
            session.close();
        }
        return null;
    }

    private final class Member implements PeerRegistry {
        private final int rank;

        Member(int rank) {
            this.rank = rank;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public Secret secret() {
            return secret;
        }

        @Override
        public int localSize() {
            return Math.min(ranksPerHost, size - rank / ranksPerHost * ranksPerHost);
        }

        @Override
        public String host() {
            return "n" + rank / ranksPerHost;
        }

        @Override
        public void exchange(byte[] contact) {
            contacts.put(rank, published.apply(contact));
            meet();
        }

        @Override
        public byte[] contactOf(int other) {
            return contacts.get(other);
        }

        @Override
        public boolean hasFinalized(int other) {
            return finalized.contains(other);
        }

        @Override
        public BitSet failedRanks() {
            BitSet failed = new BitSet();
            died.stream().filter(other -> other != rank).forEach(failed::set);
            return failed;
        }

        @Override
        public void abort(int status, String reason) {
            throw new Aborted(status, reason);
        }

        @Override
        public void close() {
            if (!died.contains(rank)) {
                finalized.add(rank);
            }
        }
    }
}
