package jrun.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import jrun.api.internal.MpiState;
import jrun.api.wire.ToDaemon;
import jrun.api.wire.Wire;

/**
 * This process's place in a parallel job.
 *
 * <pre>{@code
 * try (Job job = Job.join()) {
 *     job.put("address", myAddress);
 *     job.fence();
 *     byte[] next = job.get((job.rank() + 1) % job.size(), "address").orElseThrow();
 * }
 * }</pre>
 *
 * <p>Any thread may call any method. A call that fails throws {@link JobException}: for a bad argument, a limit, a rank
 * that has left, or the loss of jrun's daemon. A call that is interrupted while it waits throws it too, keeps the
 * thread's interrupt flag, and leaves the job usable. No array is kept or shared: the caller may reuse one at once.
 */
public final class Job implements AutoCloseable {
    /** As the source of a receive, matches every rank. */
    public static final int ANY_SOURCE = -1;

    private static final Membership PROCESS = new Membership(System.getenv(), InboxLimits.forThisJvm());

    private final Membership membership;
    private final JobSession session;
    private final AtomicBoolean closed = new AtomicBoolean();

    Job(Membership membership) {
        this.membership = membership;
        this.session = membership.acquire();
    }

    /**
     * Joins the job that this process was started in. Under plain {@code java}, that is a job of one rank.
     *
     * <p>Each call returns a handle of its own, and the rank leaves when the last one is closed or the process ends.
     * Under jrun, a rank that has left cannot join again.
     *
     * @return a new handle
     * @throws JobException if another launcher, such as srun or mpirun, started this process as one of several
     */
    public static Job join() {
        Job job = new Job(PROCESS);
        MpiState.OF_THIS_PROCESS.set(new SessionForMpi(job.session));
        return job;
    }

    /** {@return this rank's number, from 0 to {@code size() - 1}} */
    public int rank() {
        return session.rank();
    }

    /** {@return the number of ranks in the job} */
    public int size() {
        return session.layout().size();
    }

    /** {@return this rank's number among those on its host, from 0 to {@code localSize() - 1}} */
    public int localRank() {
        return session.layout().localRank();
    }

    /** {@return the number of ranks on this host} */
    public int localSize() {
        return session.layout().localSize();
    }

    /**
     * {@return the name under which jrun knows a rank's host} It need not resolve in DNS.
     *
     * @param rank any rank of the job
     */
    public String host(int rank) {
        return open().host(checkRank(rank));
    }

    /**
     * Publishes a value, which this rank can get at once and the others after the next {@link #fence}. Each rank has
     * keys of its own, and a later put replaces an earlier one.
     *
     * @param key at most 1 KiB in UTF-8
     * @param value at most 4 MiB
     */
    public void put(String key, byte[] value) {
        checkLength("a value", value.length, Wire.MAX_VALUE_BYTES);
        open().put(checkKey(key), value);
    }

    /**
     * Waits until every rank has called this method, and makes what they have put visible. Calls from several threads
     * are separate fences, one after another. A fence that was entered still counts if its wait is interrupted.
     *
     * @throws JobException if a rank has left without entering the fence
     */
    public void fence() {
        open().fence();
    }

    /**
     * Returns what a rank has put, without waiting for it to do so.
     *
     * @param rank the rank that put the value
     * @param key the key that it used
     * @return the value, or nothing if none is visible
     */
    public Optional<byte[]> get(int rank, String key) {
        return Optional.ofNullable(open().get(checkRank(rank), checkKey(key)));
    }

    /**
     * Sends a message through jrun's daemons. Messages from one rank arrive in the order sent.
     *
     * <p>The call does not wait for a receive, unless the target has fallen far behind. Once it returns, the message is
     * on its way even if this rank exits. If it throws, the message arrives whole or not at all.
     *
     * @param rank the target, which may be this rank
     * @param tag a number from 0 up, by which the target picks the message
     * @param payload at most 256 MiB
     * @throws JobException if the target is known to have left
     */
    public void send(int rank, int tag, byte[] payload) {
        send(session.own(), rank, tag, payload);
    }

    /**
     * Waits for a message.
     *
     * @param source a rank, or {@link #ANY_SOURCE}
     * @param tag the tag that the message was sent with
     * @return the oldest message that matches
     * @throws JobException if there is none and the source has left, or for {@code ANY_SOURCE}, all other ranks have
     */
    public Envelope receive(int source, int tag) {
        return receive(session.own(), source, tag, Long.MAX_VALUE).orElseThrow();
    }

    /**
     * Waits for a message as {@link #receive(int, int)} does, but only for a time.
     *
     * @param source a rank, or {@link #ANY_SOURCE}
     * @param tag the tag that the message was sent with
     * @param timeout how long to wait; zero or less only looks
     * @return the oldest message that matches, or nothing if none came in time
     */
    public Optional<Envelope> receive(int source, int tag, Duration timeout) {
        return receive(session.own(), source, tag, nanos(timeout));
    }

    /**
     * Starts more ranks, as a job of their own on free slots of the allocation, and waits until they have started. Only
     * this rank takes part. The two jobs are connected: the failure of either ends both.
     *
     * @param ranks how many to start
     * @param command the program and its arguments, with no option of jrun's: {@code "app.jar", "worker"}
     * @return the new job
     * @throws JobException if there are too few slots, or the program cannot start
     */
    public OtherJob spawn(int ranks, String... command) {
        return spawn(ranks, List.of(command), Map.of());
    }

    /**
     * Starts more ranks as {@link #spawn(int, String...)} does, and says where and how.
     *
     * @param ranks how many to start
     * @param command the program and its arguments
     * @param info the keys of {@code MPI_Comm_spawn}, such as {@code host}, {@code wdir} and {@code env}, and
     *     {@code classpath}, which makes the program a main class
     * @return the new job
     */
    public OtherJob spawn(int ranks, List<String> command, Map<String, String> info) {
        return open().spawnJob(List.of(new MpiState.Program(ranks, List.copyOf(command), Map.copyOf(info))), "")
                .handle(this);
    }

    /** {@return the job that spawned this one, or nothing if the user started it} It may have ended. */
    public Optional<OtherJob> parent() {
        return open().askForJob(request -> new ToDaemon.Connect(request, ""), "the parent job")
                .map(parent -> parent.handle(this));
    }

    /** {@return the name by which the ranks of other jobs can {@link #connect} to this one} */
    public String id() {
        return new String(Objects.requireNonNull(open().ask(ToDaemon.OwnId::new, "the job's id")), UTF_8);
    }

    /**
     * Connects to any running job of the same family or pool, so that the failure of either ends both. The other job
     * does not have to agree, but needs a handle of its own to receive.
     *
     * @param id what {@link #id} gives in that job
     * @return the other job
     * @throws JobException if no such job is running
     */
    public OtherJob connect(String id) {
        if (checkKey(id).isEmpty()) {
            throw new JobException("a job's id cannot be empty");
        }
        return open().connect(id).handle(this);
    }

    /**
     * Gives a name a value, which all jobs of the family or pool can look up until this rank leaves. The names are
     * those of {@code MPI_Publish_name} too.
     *
     * @param name at most 1 KiB in UTF-8
     * @param value at most 4 MiB
     * @throws JobException if the name is taken
     */
    public void publish(String name, byte[] value) {
        checkKey(name);
        checkLength("a value", value.length, Wire.MAX_VALUE_BYTES);
        open().ask(request -> new ToDaemon.Publish(request, name, value, false), "a name to be published");
    }

    /**
     * Takes back a name that a rank of this job has published.
     *
     * @param name the name
     * @throws JobException if none has
     */
    public void unpublish(String name) {
        checkKey(name);
        open().ask(request -> new ToDaemon.Unpublish(request, name), "a name to be taken back");
    }

    /**
     * Finds the value of a published name.
     *
     * @param name the name
     * @param timeout how long to wait for someone to publish it, up to 24 days; zero or less only looks
     * @return the value, or nothing if there was none in time
     */
    public Optional<byte[]> lookup(String name, Duration timeout) {
        checkKey(name);
        int millis = (int) Math.min(Integer.MAX_VALUE, TimeUnit.NANOSECONDS.toMillis(nanos(timeout)));
        return Optional.ofNullable(
                open().ask(request -> new ToDaemon.Lookup(request, millis, name), "the name '" + name + "'"));
    }

    /**
     * Ends the whole job, and never returns. jrun prints the reason and exits with the status.
     *
     * @param status from 0 to 255; any other is cut to its low 8 bits, or becomes 1 if those are 0
     * @param reason what went wrong, for the user
     */
    public void abort(int status, String reason) {
        int exitStatus = status != 0 && (status & 0xFF) == 0 ? 1 : status & 0xFF;
        session.abort(exitStatus, String.valueOf(reason));
    }

    /** Gives up this handle, without waiting for any other rank. Closing it again does nothing. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            membership.release();
        }
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size();
    }

    JobSession open() {
        if (closed.get()) {
            throw new JobException("this Job has been closed");
        }
        return session;
    }

    void send(Roster job, int rank, int tag, byte[] payload) {
        checkLength("a message", payload.length, Packet.MAX_MESSAGE_BYTES);
        open().send(job, checkRank(job, rank), checkTag(tag), payload);
    }

    Optional<Envelope> receive(Roster job, int source, int tag, long timeoutNs) {
        return Optional.ofNullable(
                open().receive(job, source == ANY_SOURCE ? source : checkRank(job, source), checkTag(tag), timeoutNs));
    }

    static long nanos(Duration timeout) {
        return Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    }

    private int checkRank(int rank) {
        return checkRank(session.own(), rank);
    }

    private static int checkRank(Roster job, int rank) {
        if (rank < 0 || rank >= job.size()) {
            throw new JobException("there is no rank " + rank + ": "
                    + (job.job() == Wire.OWN_JOB ? "this" : "the other") + " job's ranks are 0 to " + (job.size() - 1));
        }
        return rank;
    }

    private static int checkTag(int tag) {
        if (tag < 0) {
            throw new JobException("a tag must be 0 or more, not " + tag);
        }
        return tag;
    }

    private static String checkKey(String key) {
        byte[] encoded = key.getBytes(UTF_8);
        checkLength("a key", encoded.length, Wire.MAX_KEY_BYTES);
        if (!key.equals(new String(encoded, UTF_8))) {
            throw new JobException("a key must be valid Unicode, but this one has an unpaired surrogate");
        }
        return key;
    }

    static void checkLength(String what, int length, int limit) {
        if (length > limit) {
            throw new JobException(what + " of " + length + " bytes is too long: the limit is " + limit + " bytes");
        }
    }

    /** A message that was received. */
    public static final class Envelope {
        private final int source;
        private final int tag;
        private final byte[] payload;

        Envelope(int source, int tag, byte[] payload) {
            this.source = source;
            this.tag = tag;
            this.payload = payload;
        }

        /** {@return the rank that sent the message} */
        public int source() {
            return source;
        }

        /** {@return the tag that it was sent with} */
        public int tag() {
            return tag;
        }

        /** {@return its bytes, which are the caller's to keep or change} Every call returns the same array. */
        public byte[] payload() {
            return payload;
        }

        @Override
        public String toString() {
            return payload.length + " bytes from rank " + source + " with tag " + tag;
        }
    }
}
