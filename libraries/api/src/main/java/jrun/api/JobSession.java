package jrun.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import jrun.api.internal.MpiState;
import jrun.api.wire.ToDaemon;
import jrun.api.wire.ToRank;
import jrun.api.wire.Wire;
import org.jspecify.annotations.Nullable;

/** A rank's conversation with its daemon, from joining to leaving. This object's monitor guards all of its state. */
final class JobSession implements DaemonLink.Listener {
    private static final long SECOND_NS = 1_000_000_000;
    private static final int DAEMON_TIMEOUT_SECONDS = 60;
    private static final int MAX_REASON_CHARS = 64 << 10;
    private static final int NO_REQUEST = -1;

    private final int rank;
    private final DaemonLink link;
    private final InboxLimits limits;
    private final Inbox inbox;

    /** The requests that a thread waits for, each with its reply once that has come. */
    private final Map<Integer, @Nullable ToRank> replies = new HashMap<>();

    /** This rank's own job, and the running ones that it has been told of. */
    private final Map<Integer, Roster> rosters = new HashMap<>();

    /** For each reply that is a job. That may have ended before the thread that asked wakes up. */
    private final Map<Integer, Roster> introduced = new HashMap<>();

    private final BitSet finalized = new BitSet();

    /** The targets to which some thread is in the middle of a message. */
    private final Set<Correspondent> sendingTo = new HashSet<>();

    private volatile ToRank.@Nullable Welcome layout;
    private SendWindow window = new SendWindow(0);
    private int nextRequest;
    private int openFence = NO_REQUEST;

    /** Why no call can succeed any more. */
    private @Nullable String ending;

    /** Another job, as the daemon has described it. */
    record Introduction(Roster roster, String id) {
        OtherJob handle(Job own) {
            return new OtherJob(own, roster, id);
        }
    }

    private JobSession(int rank, DaemonLink link, InboxLimits limits) {
        this.rank = rank;
        this.link = link;
        this.limits = limits;
        this.inbox = new Inbox(limits.budgetBytes());
    }

    static JobSession join(int rank, DaemonLink link, InboxLimits limits) {
        JobSession session = new JobSession(rank, link, limits);
        try {
            link.start(session);
            session.awaitWelcome();
            return session;
        } catch (JobException e) {
            session.close();
            throw e;
        }
    }

    int rank() {
        return rank;
    }

    ToRank.Welcome layout() {
        return Objects.requireNonNull(layout);
    }

    synchronized Roster own() {
        return Objects.requireNonNull(rosters.get(Wire.OWN_JOB));
    }

    /** @param question takes the number of the request */
    synchronized byte @Nullable [] ask(IntFunction<ToDaemon> question, String awaited) {
        int request = newRequest();
        return ask(request, question.apply(request), awaited);
    }

    /** For a question whose answer is a job, or nothing. */
    synchronized Optional<Introduction> askForJob(IntFunction<ToDaemon> question, String awaited) {
        int request = newRequest();
        try {
            return exchange(request, question.apply(request), awaited) instanceof ToRank.Other other
                    ? Optional.of(new Introduction(Objects.requireNonNull(introduced.get(request)), other.id()))
                    : Optional.empty();
        } finally {
            introduced.remove(request);
        }
    }

    Introduction connect(String id) {
        return askForJob(request -> new ToDaemon.Connect(request, id), "a connection")
                .orElseThrow();
    }

    Introduction spawnJob(List<MpiState.Program> programs, String port) {
        List<String> texts = new ArrayList<>();
        for (MpiState.Program program : programs) {
            if (program.ranks() < 1 || program.command().isEmpty()) {
                throw new JobException("a spawn needs a command, and at least 1 rank");
            }
            texts.addAll(program.command());
            program.info().forEach((key, value) -> texts.add(key + '=' + value));
        }
        if (texts.stream().anyMatch(text -> text.contains("\0"))) {
            throw new JobException("a command or an info key cannot hold a NUL");
        }
        Job.checkLength(
                "a command with its info",
                texts.stream()
                        .mapToInt(text -> 4 * Integer.BYTES + text.getBytes(UTF_8).length)
                        .sum(),
                Wire.MAX_VALUE_BYTES);
        return askForJob(request -> new ToDaemon.Spawn(request, programs, port), "a spawn")
                .orElseThrow();
    }

    /** For a message that has no answer, and that the caller does not wait for. */
    synchronized void tell(ToDaemon message) {
        if (ending == null) {
            link.send(message);
        }
    }

    synchronized OptionalInt awaitEnd(Roster other, long timeoutNs) {
        try (Wait wait = new Wait("another job to end")) {
            while (other.status().isEmpty() && wait.elapsedNs() < timeoutNs) {
                wait.pause(timeoutNs - wait.elapsedNs());
            }
            return other.status();
        }
    }

    synchronized String host(int of) {
        int request = newRequest();
        byte[] name = ask(request, new ToDaemon.HostOf(request, of), "the name of a host");
        return new String(Objects.requireNonNull(name), UTF_8);
    }

    synchronized void put(String key, byte[] value) {
        try (Wait wait = new Wait("the daemon to take a put")) {
            wait.untilWritten(link.send(new ToDaemon.Put(key, value)));
        }
    }

    synchronized byte @Nullable [] get(int of, String key) {
        int request = newRequest();
        return ask(request, new ToDaemon.Get(request, of, key), "the answer to a get");
    }

    synchronized void fence() {
        try (Wait wait = new Wait("an earlier fence")) {
            while (openFence != NO_REQUEST) {
                wait.pause();
            }
        }
        int request = newRequest();
        openFence = request;
        ask(request, new ToDaemon.Fence(request), "a fence");
    }

    synchronized void send(Roster job, int targetRank, int tag, byte[] payload) {
        Correspondent target = new Correspondent(job.job(), targetRank);
        try (Wait wait = new Wait("room to send to " + target + " with tag " + tag)) {
            while (sendingTo.contains(target)) {
                wait.pause();
            }
            sendingTo.add(target);
            try {
                wait.untilWritten(sendChunks(job, target, tag, payload, wait));
            } finally {
                sendingTo.remove(target);
                notifyAll();
            }
        }
    }

    synchronized Job.@Nullable Envelope receive(Roster job, int sourceRank, int tag, long timeoutNs) {
        Correspondent source = new Correspondent(job.job(), sourceRank);
        try (Wait wait = new Wait("a message from " + source + " with tag " + tag)) {
            while (true) {
                Job.Envelope envelope = inbox.take(source, tag);
                sendDueAcks();
                if (envelope != null) {
                    return envelope;
                }
                requireSender(job, source, tag);
                long remainingNs = timeoutNs - wait.elapsedNs();
                if (remainingNs <= 0) {
                    return null;
                }
                wait.pause(remainingNs);
            }
        }
    }

    /** The daemon ends this process. With no daemon to do so, the process ends itself. */
    synchronized void abort(int status, String reason) {
        System.out.flush();
        System.err.flush();
        if (ending == null) {
            link.send(new ToDaemon.Abort(status, reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS))));
        }
        long startNs = System.nanoTime();
        while (ending == null && System.nanoTime() - startNs < DAEMON_TIMEOUT_SECONDS * SECOND_NS) {
            try {
                TimeUnit.SECONDS.timedWait(this, 1);
            } catch (InterruptedException e) {
                // An abort cannot be called off.
            }
        }
        System.err.println("rank " + rank + " aborted the job with status " + status + ": " + reason);
        Runtime.getRuntime().halt(status);
    }

    synchronized void close() {
        end("this Job has been closed");
        link.close();
    }

    /**
     * The daemon must know before it sees this process end, so only its answer or its loss ends the wait: neither an
     * interrupt nor a full inbox does.
     */
    synchronized void announce(boolean hasFinalized) {
        int request = newRequest();
        replies.put(request, null);
        if (ending == null) {
            link.send(new ToDaemon.Mpi(request, hasFinalized));
        }
        boolean interrupted = false;
        while (ending == null && replies.get(request) == null) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        replies.remove(request);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized boolean hasFinalized(int other) {
        requireLive();
        return finalized.get(other);
    }

    synchronized BitSet failedRanks() {
        requireLive();
        BitSet failed = (BitSet) own().departed().clone();
        failed.andNot(finalized);
        return failed;
    }

    @Override
    public synchronized void onMessages(List<ToRank> messages) {
        for (ToRank message : messages) {
            if (message instanceof ToRank.Deliver deliver) {
                onPacket(new Correspondent(deliver.job(), deliver.source()), ByteBuffer.wrap(deliver.packet()));
            } else if (message instanceof ToRank.Answer answer) {
                onReply(answer.request(), answer);
            } else if (message instanceof ToRank.Failed failed) {
                onReply(failed.request(), failed);
            } else if (message instanceof ToRank.Left left) {
                onLeft(left.job(), left.ranks());
            } else if (message instanceof ToRank.Other other) {
                onIntroduced(other);
            } else if (message instanceof ToRank.Died died) {
                onDied(died);
            } else if (message instanceof ToRank.Ended ended) {
                onEnded(ended);
            } else if (message instanceof ToRank.Finalized notice) {
                for (int other : notice.ranks()) {
                    finalized.set(other);
                }
            } else if (message instanceof ToRank.Welcome welcome) {
                window = new SendWindow(Wire.window(welcome.size()));
                rosters.put(Wire.OWN_JOB, new Roster(Wire.OWN_JOB, welcome.size()));
                layout = welcome;
            } else if (message instanceof ToRank.Refused refused) {
                end("rank " + rank + " may not join the job: " + refused.reason());
            }
        }
        sendDueAcks();
        notifyAll();
    }

    @Override
    public synchronized void onWritten() {
        notifyAll();
    }

    @Override
    public synchronized void onLost(String reason) {
        end("rank " + rank + " has lost jrun's daemon: " + reason);
    }

    private synchronized void awaitWelcome() {
        link.send(new ToDaemon.Join(Wire.VERSION, rank));
        try (Wait wait = new Wait("the daemon's welcome")) {
            // Counting pauses, not the clock, lets a job be suspended here.
            for (int pauses = 0; layout == null; pauses++) {
                if (pauses == DAEMON_TIMEOUT_SECONDS) {
                    throw new JobException("jrun's daemon did not answer rank " + rank + " in " + pauses + " s");
                }
                wait.pause();
            }
        }
    }

    private int newRequest() {
        nextRequest = (nextRequest + 1) & Integer.MAX_VALUE;
        return nextRequest;
    }

    private byte @Nullable [] ask(int request, ToDaemon question, String awaited) {
        return ((ToRank.Answer) exchange(request, question, awaited)).value();
    }

    private ToRank exchange(int request, ToDaemon question, String awaited) {
        replies.put(request, null);
        try (Wait wait = new Wait(awaited)) {
            link.send(question);
            while (replies.get(request) == null) {
                wait.pause();
            }
            ToRank reply = Objects.requireNonNull(replies.get(request));
            if (reply instanceof ToRank.Failed failed) {
                throw new JobException(failed.reason());
            }
            return reply;
        } finally {
            replies.remove(request);
        }
    }

    /** Returns the link's receipt for the last chunk. */
    private long sendChunks(Roster job, Correspondent target, int tag, byte[] payload, Wait wait) {
        int offset = 0;
        try {
            while (true) {
                if (job.departed().get(target.rank())) {
                    throw new JobException("cannot send to " + target + ": it has left the job");
                }
                int length = Math.min(window.chunkBytes(), payload.length - offset);
                if (!window.tryCharge(target, Packet.cost(length))) {
                    wait.pause();
                    continue;
                }
                long receipt = transmit(target, Packet.chunk(tag, payload, offset, length));
                offset += length;
                if (offset == payload.length) {
                    return receipt;
                }
            }
        } finally {
            if (0 < offset && offset < payload.length) {
                transmit(target, Packet.cancel());
            }
        }
    }

    private long transmit(Correspondent target, byte[] packet) {
        if (target.job() != Wire.OWN_JOB || target.rank() != rank) {
            return link.send(new ToDaemon.Send(target.job(), target.rank(), packet));
        }
        onMessages(List.of(new ToRank.Deliver(Wire.OWN_JOB, rank, packet)));
        return 0;
    }

    private void sendDueAcks() {
        for (Map.Entry<Correspondent, Integer> ack : inbox.takeDueAcks().entrySet()) {
            Roster job = rosters.get(ack.getKey().job());
            if (job == null || !job.departed().get(ack.getKey().rank())) {
                transmit(ack.getKey(), Packet.ack(ack.getValue()));
            }
            // Taking in a parked message may have made it whole, for a receive in another thread.
            notifyAll();
        }
    }

    private void requireSender(Roster job, Correspondent source, int tag) {
        String none = "no message with tag " + tag + " can come";
        int departed = job.departed().cardinality();
        if (source.rank() != Job.ANY_SOURCE) {
            if (job.departed().get(source.rank())) {
                throw new JobException(none + " from " + source + ": it has left the job");
            }
        } else if (job.job() != Wire.OWN_JOB) {
            if (departed == job.size()) {
                throw new JobException(none + ": every rank of the other job has left it");
            }
        } else if (departed > 0
                && departed == job.size() - 1
                && !sendingTo.contains(new Correspondent(Wire.OWN_JOB, rank))) {
            throw new JobException(none + ": every rank but " + rank + " has left the job");
        }
    }

    private void onPacket(Correspondent source, ByteBuffer packet) {
        byte kind = packet.get();
        switch (kind) {
            case Packet.FIRST -> inbox.onFirst(source, packet.getInt(), packet.getInt(), packet);
            case Packet.MORE -> inbox.onMore(source, packet);
            case Packet.CANCEL -> inbox.onCancel(source);
            case Packet.ACK -> window.refund(source, packet.getInt());
            default -> throw new IllegalStateException(source + " sent a packet of unknown kind " + kind);
        }
    }

    private void onReply(int request, ToRank reply) {
        replies.replace(request, reply);
        if (request == openFence) {
            openFence = NO_REQUEST;
        }
    }

    private void onLeft(int job, int[] ranks) {
        Roster roster = rosters.get(job);
        for (int gone : ranks) {
            if (roster != null) {
                roster.departed().set(gone);
            }
            window.refundAll(new Correspondent(job, gone));
            inbox.onCancel(new Correspondent(job, gone));
        }
    }

    private void onIntroduced(ToRank.Other other) {
        Roster roster = rosters.computeIfAbsent(other.job(), job -> new Roster(job, other.size()));
        if (replies.containsKey(other.request())) {
            introduced.put(other.request(), roster);
            onReply(other.request(), other);
        }
    }

    private void onDied(ToRank.Died died) {
        Roster roster = rosters.get(died.job());
        if (roster != null) {
            IntStream.of(died.ranks()).forEach(roster.dead()::set);
        }
        onLeft(died.job(), died.ranks());
    }

    private void onEnded(ToRank.Ended ended) {
        Roster roster = rosters.remove(ended.job());
        if (roster != null) {
            roster.onEnded(ended.status());
            onLeft(ended.job(), IntStream.range(0, roster.size()).toArray());
        }
    }

    private void requireLive() {
        if (ending != null) {
            throw new JobException(ending);
        }
    }

    private void end(String reason) {
        if (ending == null) {
            ending = reason;
        }
        notifyAll();
    }

    /**
     * One call's waiting, and everything that cuts it short. After a second it adds what it waits for to its thread's
     * name, where a thread dump shows it.
     */
    private final class Wait implements AutoCloseable {
        private final String awaited;
        private final long startNs = System.nanoTime();
        private long stalledSinceNs = startNs;
        private long progress = inbox.progress();
        private boolean heldUpSenders = inbox.holdsUpSenders();
        private @Nullable String threadName;

        Wait(String awaited) {
            this.awaited = awaited;
            requireLive();
        }

        long elapsedNs() {
            return System.nanoTime() - startNs;
        }

        void untilWritten(long receipt) {
            while (link.written() < receipt) {
                pause();
            }
        }

        void pause() {
            pause(SECOND_NS);
        }

        void pause(long limitNs) {
            requireLive();
            requireNoStall();
            Thread thread = Thread.currentThread();
            if (threadName == null && elapsedNs() >= SECOND_NS) {
                threadName = thread.getName();
                thread.setName(threadName + " [waits for " + awaited + "]");
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(
                        JobSession.this, Math.min(limitNs, Math.min(SECOND_NS, limits.stallNs())));
            } catch (InterruptedException e) {
                thread.interrupt();
                throw new JobException("interrupted while waiting for " + awaited, e);
            }
        }

        @Override
        public void close() {
            if (threadName != null) {
                Thread.currentThread().setName(threadName);
            }
        }

        private void requireNoStall() {
            long nowNs = System.nanoTime();
            if (!heldUpSenders || !inbox.holdsUpSenders() || progress != inbox.progress()) {
                stalledSinceNs = nowNs;
                progress = inbox.progress();
                heldUpSenders = inbox.holdsUpSenders();
            } else if (nowNs - stalledSinceNs >= limits.stallNs()) {
                throw new JobException("rank " + rank + " has waited " + limits.stallNs() / SECOND_NS + " s for "
                        + awaited + " while its unreceived messages are at their limit of "
                        + (limits.budgetBytes() >> 20) + " MiB (256 MiB, or a quarter of the heap if less),"
                        + " which holds up their senders. Receive them sooner, or send less");
            }
        }
    }
}
