package mpi.internal.comm;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import jrun.api.internal.MpiState;
import jrun.net.Secret;
import mpi.internal.Failure;
import mpi.internal.connect.PeerRegistry;
import org.jspecify.annotations.Nullable;

/**
 * A job whose ranks are threads of this JVM, for tests. It stands in for jrun; the links between the ranks are the
 * real ones, over shared memory or loopback. Jobs that are made {@link #beside} each other can meet.
 */
public final class ThreadJob {
    private static final InheritableThreadLocal<@Nullable Member> RANK = new InheritableThreadLocal<>();

    private final Pool pool;
    private final int first;
    private final int size;
    private final Map<String, String> environment;
    private final CountDownLatch joined;
    private final Map<Integer, MpiSession> sessions = new ConcurrentHashMap<>();
    private final Map<Integer, byte[]> contacts = new ConcurrentHashMap<>();
    private int ranksPerHost;
    private UnaryOperator<byte[]> published = UnaryOperator.identity();
    private volatile @Nullable String ending;

    /** What a rank gets where jrun would end the job. */
    public static final class Aborted extends RuntimeException {
        private static final long serialVersionUID = 1;

        Aborted(int status, String reason) {
            super(status + ": " + reason);
        }
    }

    /** What the jobs that can meet have in common. The maps are by process number. */
    private static final class Pool {
        final Secret secret = Secret.generate();
        final AtomicInteger nextProcess = new AtomicInteger(1000);

        final Map<Integer, byte[]> publicContacts = new ConcurrentHashMap<>();
        final Map<Integer, String> waits = new ConcurrentHashMap<>();
        final Set<Integer> finalized = ConcurrentHashMap.newKeySet();
        final Set<Integer> failed = ConcurrentHashMap.newKeySet();
        final Map<String, byte[]> names = new ConcurrentHashMap<>();
    }

    /** @param environment what the ranks take for their variables */
    public ThreadJob(int size, Map<String, String> environment) {
        this(new Pool(), size, environment);
    }

    private ThreadJob(Pool pool, int size, Map<String, String> environment) {
        this.pool = pool;
        this.first = pool.nextProcess.getAndAdd(size);
        this.size = size;
        this.environment = new HashMap<>(Map.of("JRUN_LOOPBACK", "1", "JRUN_OVERSUBSCRIBED", "1"));
        this.environment.putAll(environment);
        this.joined = new CountDownLatch(size);
        this.ranksPerHost = size;
    }

    public ThreadJob beside(int otherSize, Map<String, String> otherEnvironment) {
        return new ThreadJob(pool, otherSize, otherEnvironment);
    }

    /** Pretends that there are several hosts, and lets a test change each rank's contact on its way to the others. */
    public void spread(int perHost, UnaryOperator<byte[]> change) {
        ranksPerHost = perHost;
        published = change;
    }

    /** Makes this thread, and those that it starts, that rank for {@link MpiSession#open}. */
    public void enter(int rank) {
        RANK.set(new Member(rank));
    }

    /** The rank's thread is over. Unless it has finalized, that is a death for the others. */
    public void leave(int rank) {
        RANK.remove();
        MpiSession session = sessions.get(rank);
        if (session == null) {
            end("rank " + rank + " has ended without calling MPI.Init");
        } else if (!pool.finalized.contains(first + rank) && pool.failed.add(first + rank)) {
            session.engine.kill();
        }
    }

    /** Fails every call that waits, now and later. */
    public void end(String why) {
        if (ending == null) {
            ending = why;
        }
        sessions.values().forEach(session -> session.engine.shutDown(why));
        for (int rank = 0; rank < size; rank++) {
            joined.countDown();
        }
    }

    /** What the rank has waited for, for a second or more. */
    public Optional<String> waitOf(int rank) {
        return Optional.ofNullable(pool.waits.get(first + rank)).filter(what -> !what.isEmpty());
    }

    /** By rank, what each has published. A test may change it. */
    public Map<Integer, byte[]> contacts() {
        return contacts;
    }

    static Optional<MpiSession> joinIfRank(boolean manyThreads) throws IOException {
        Member member = RANK.get();
        return member == null ? Optional.empty() : Optional.of(member.join(manyThreads));
    }

    private final class Member implements PeerRegistry {
        private final int rank;

        Member(int rank) {
            this.rank = rank;
        }

        MpiSession join(boolean manyThreads) throws IOException {
            MpiSession session = new MpiSession(this, environment, manyThreads);
            sessions.put(rank, session);
            String why = ending;
            if (why != null) {
                session.engine.shutDown(why);
            }
            return session;
        }

        @Override
        public int first() {
            return first;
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
        public int localSize() {
            return Math.min(ranksPerHost, size - rank / ranksPerHost * ranksPerHost);
        }

        @Override
        public String host() {
            return ranksPerHost == size ? "localhost" : "n" + rank / ranksPerHost;
        }

        @Override
        public String nameOf(int process) {
            return rankOf(process) >= 0 ? "rank " + rankOf(process) : "a rank of another job";
        }

        @Override
        public void exchange(byte[] contact) {
            contacts.put(rank, published.apply(contact));
            joined.countDown();
            try {
                joined.await();
            } catch (InterruptedException e) {
                end("rank " + rank + " was interrupted in MPI.Init");
            }
        }

        @Override
        public void offerToOtherJobs(byte[] contact) {
            pool.publicContacts.put(self(), contact);
        }

        @Override
        public byte @Nullable [] contactOf(int process) {
            return rankOf(process) >= 0 ? contacts.get(rankOf(process)) : pool.publicContacts.get(process);
        }

        @Override
        public Secret secret() {
            return pool.secret;
        }

        @Override
        public boolean hasFinalized(int process) {
            return pool.finalized.contains(process);
        }

        @Override
        public Set<Integer> failed() {
            return pool.failed.stream().filter(process -> process != self()).collect(Collectors.toSet());
        }

        /** No job ends another here. */
        @Override
        public void connectTo(int[] processes) {}

        @Override
        public void disconnectFrom(int[] processes, Set<Integer> kept) {}

        @Override
        public BooleanSupplier spawn(List<MpiState.Program> programs, String port) {
            throw Failure.Kind.SPAWN.because("only a program that jrun has started can spawn");
        }

        @Override
        public void publish(String name, byte[] value, boolean lasting) {
            if (pool.names.putIfAbsent(name, value) != null) {
                throw Failure.Kind.SERVICE.because("the name is published already");
            }
        }

        @Override
        public boolean unpublish(String name) {
            return pool.names.remove(name) != null;
        }

        @Override
        public byte @Nullable [] lookUp(String name) {
            return pool.names.get(name);
        }

        @Override
        public void reportWait(String what, int[] awaited, int[] traffic) {
            pool.waits.put(self(), what);
        }

        @Override
        public void abort(int status, String reason) {
            throw new Aborted(status, reason);
        }

        @Override
        public void close() {
            pool.finalized.add(self());
        }
    }
}
