package jrun.net;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import jrun.net.Attempt.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Tries all of a peer's addresses at once, each with a connection of its own. The caller does the I/O: it reports
 * events with the {@code on} methods, starting with {@link #onTime}, carries out what {@link #poll} then gives, and
 * calls {@code onTime} again after {@link #nanosToWait}. Events that come too late for their address are ignored.
 *
 * <pre>
 * WAITING -> CONNECTING -> GREETING -> PROVING -> won
 * </pre>
 *
 * <p>An address that fails is DONE, or WAITING again if its {@link Retry} says so. At most one address is PROVING, and
 * the rest wait meanwhile. In a first dial that address has until the deadline, since the peer may already count it as
 * the link.
 */
public final class Race {
    private static final long MAX_STAGGER_NANOS = 50_000_000;
    private static final long ALL_STARTED_NANOS = 400_000_000;
    private static final long FIRST_BACKOFF_NANOS = 50_000_000;
    private static final long MAX_BACKOFF_NANOS = 1_000_000_000;
    /** TCP doubles its wait for each lost SYN, so a new attempt finds sooner that an outage is over. */
    private static final long REDIAL_ATTEMPT_NANOS = 2_000_000_000L;

    private static final long LARGE_PACKETS_NANOS = 5_000_000_000L;
    private static final long FOREVER = Long.MAX_VALUE / 4;

    private final List<Entry> entries = new ArrayList<>();
    private final Queue<Action> actions = new ArrayDeque<>();
    private final Settings settings;
    private final Retry retry;
    private final long startNanos;
    private final SplittableRandom jitter;

    // Times other than the arguments named nowNanos count from the start of the race.
    private final long deadline;
    private @Nullable Entry proving;
    private boolean over;

    /**
     * What holds for all of one endpoint's races.
     *
     * @param connectTimeout for one attempt, up to the peer's proof of identity
     * @param dialTimeout for a whole dial
     * @param sourceFor gives the {@link Attempt#source} of an attempt that never connected; see {@link Sockets}
     */
    public record Settings(
            Duration connectTimeout, Duration dialTimeout, Function<InetSocketAddress, String> sourceFor) {}

    /** After which failures an address is tried again. */
    public enum Retry {
        /** For a probe. */
        NEVER,
        /** Silence or a hang-up, as a busy peer would give. */
        IF_BUSY,
        /** Also when this host has a route, but its packets do not get through. */
        IF_UNREACHED,
        /** For a link that has lost its connection: after any failure, briskly, until the race is cancelled. */
        ALWAYS
    }

    /** What the caller is to do. The last action of a race is {@link Won} or {@link Ended}. */
    public sealed interface Action {}

    /** Connect, and start a {@link Handshake.Dialer}. */
    public record Open(int index, InetSocketAddress target) implements Action {}

    /** Send the proof. */
    public record Prove(int index, ByteBuffer proof) implements Action {}

    /** Close the address's connection. */
    public record Close(int index, Attempt attempt) implements Action {}

    /** The address's connection is the link. */
    public record Won(int index, Attempt attempt) implements Action {}

    /** There is no link; this is what came of each address. */
    public record Ended(List<Attempt> attempts) implements Action {}

    private enum State {
        WAITING,
        CONNECTING,
        GREETING,
        PROVING,
        DONE
    }

    private static final class Entry {
        final int index;
        final InetSocketAddress target;
        State state = State.WAITING;
        /** When the address starts, if it is waiting, and otherwise when it gives up. */
        long due;

        long started;
        long roundTrip;
        long backoff = FIRST_BACKOFF_NANOS;

        @Nullable
        String source;

        @Nullable
        Attempt last;

        Entry(int index, InetSocketAddress target, long due) {
            this.index = index;
            this.target = target;
            this.due = due;
        }

        boolean isOpen() {
            return state != State.WAITING && state != State.DONE;
        }
    }

    private Race(List<InetSocketAddress> targets, Settings settings, Retry retry, long seed, long nowNanos) {
        this.settings = settings;
        this.retry = retry;
        this.startNanos = nowNanos;
        this.jitter = new SplittableRandom(seed);
        this.deadline = retry == Retry.NEVER || retry == Retry.ALWAYS ? FOREVER : nanos(settings.dialTimeout());
        long stagger = Math.min(MAX_STAGGER_NANOS, ALL_STARTED_NANOS / Math.max(1, targets.size()));
        for (InetSocketAddress target : targets) {
            entries.add(new Entry(entries.size(), target, entries.size() * stagger));
        }
    }

    /**
     * A race for one link.
     *
     * @param targets as {@link DialOrder} sorts them
     * @param seed differs between dialers, so that those dropped together do not come back together
     */
    public static Race dial(List<InetSocketAddress> targets, Settings settings, long seed, long nowNanos) {
        return dial(targets, settings, Retry.IF_BUSY, seed, nowNanos);
    }

    public static Race dial(List<InetSocketAddress> targets, Settings settings, Retry retry, long seed, long nowNanos) {
        return new Race(targets, settings, retry, seed, nowNanos);
    }

    /** A race that nobody wins: each address is tried once, with a {@link Handshake.Dialer#probing} handshake. */
    public static Race probe(List<InetSocketAddress> targets, Settings settings, long nowNanos) {
        return new Race(targets, settings, Retry.NEVER, 0, nowNanos);
    }

    public @Nullable Action poll() {
        return actions.poll();
    }

    public boolean isProbe() {
        return retry == Retry.NEVER;
    }

    /** Ends it as its deadline would. */
    public void cancel(long nowNanos) {
        if (!over) {
            giveUp(nowNanos - startNanos);
            advance(nowNanos - startNanos);
        }
    }

    public boolean isOver() {
        return over;
    }

    /** How long {@link #onTime} can wait. */
    public long nanosToWait(long nowNanos) {
        long wake = deadline;
        for (Entry entry : entries) {
            if (isTimed(entry) && entry.state != State.DONE) {
                wake = Math.min(wake, entry.due);
            }
        }
        return Math.max(0, wake - (nowNanos - startNanos));
    }

    /** The only event that times anything out, so that a starved caller can first report what has arrived. */
    public void onTime(long nowNanos) {
        long now = nowNanos - startNanos;
        if (over) {
            return;
        }
        if (now >= deadline) {
            giveUp(now);
        } else {
            for (Entry entry : entries) {
                if (isTimed(entry) && entry.isOpen() && entry.due <= now) {
                    fail(entry, overdue(entry), "", now);
                }
            }
        }
        advance(now);
    }

    public void onConnected(int index, String source, long roundTripNanos) {
        Entry entry = entries.get(index);
        if (entry.state == State.CONNECTING) {
            entry.state = State.GREETING;
            entry.source = source;
            entry.roundTrip = roundTripNanos;
        }
    }

    private void onVerified(int index, ByteBuffer proof, long nowNanos) {
        long now = nowNanos - startNanos;
        Entry entry = entries.get(index);
        if (entry.state != State.GREETING) {
            return;
        }
        entry.state = State.PROVING;
        entry.due = now + (isProbe() ? Math.min(LARGE_PACKETS_NANOS, attemptNanos()) : attemptNanos());
        actions.add(new Prove(index, proof));
        if (isProbe()) {
            return;
        }
        proving = entry;
        for (Entry other : entries) {
            if (other.index != index && other.isOpen()) {
                close(other, attempt(other, Outcome.ABANDONED, now - other.started, ""), State.WAITING);
                other.due = now;
            }
        }
    }

    private void onEstablished(int index, long nowNanos) {
        Entry entry = entries.get(index);
        if (entry.state == State.PROVING && isProbe()) {
            close(entry, attempt(entry, Outcome.CONNECTED, entry.roundTrip, ""), State.DONE);
            advance(nowNanos - startNanos);
        } else if (entry.state == State.PROVING) {
            entry.state = State.DONE;
            over = true;
            actions.add(new Won(index, attempt(entry, Outcome.CONNECTED, nowNanos - startNanos - entry.started, "")));
        }
    }

    /** Takes what came of reading an address's handshake. */
    public void onStep(int index, Handshake.@Nullable Step step, long nowNanos) {
        if (step instanceof Handshake.Verified verified) {
            onVerified(index, verified.proof(), nowNanos);
        } else if (step instanceof Handshake.Established) {
            onEstablished(index, nowNanos);
        } else if (step instanceof Handshake.Rejected rejected) {
            onFailed(index, rejected.outcome(), rejected.detail(), nowNanos);
        }
    }

    /** An address's connection could not be made, or has ended. An EOFException says that the peer closed it. */
    public void onFailed(int index, Throwable cause, long nowNanos) {
        boolean hungUp = entries.get(index).state != State.CONNECTING && cause instanceof IOException;
        Outcome outcome = hungUp ? Outcome.CLOSED : Sockets.outcomeOf(cause);
        boolean saysItAll = outcome == Outcome.REFUSED || outcome == Outcome.TIMED_OUT || cause instanceof EOFException;
        onFailed(index, outcome, saysItAll ? "" : Sockets.describe(cause), nowNanos);
    }

    void onFailed(int index, Outcome outcome, String detail, long nowNanos) {
        long now = nowNanos - startNanos;
        Entry entry = entries.get(index);
        if (entry.isOpen()) {
            fail(entry, outcome, detail, now);
            advance(now);
        }
    }

    private void fail(Entry entry, Outcome outcome, String detail, long now) {
        proving = null;
        // An attempt that has run out its time has waited enough.
        entry.due = now + (outcome == Outcome.TIMED_OUT ? 0 : entry.backoff / 2 + jitter.nextLong(entry.backoff));
        entry.backoff = Math.min(2 * entry.backoff, retry == Retry.ALWAYS ? MAX_BACKOFF_NANOS / 2 : MAX_BACKOFF_NANOS);
        Attempt failed = attempt(entry, outcome, now - entry.started, detail);
        close(entry, failed, isWorthRetrying(failed) && entry.due < deadline ? State.WAITING : State.DONE);
        for (Entry next : entries) {
            if (next.state == State.WAITING && next.last == null && next.due > now) {
                next.due = now;
                break;
            }
        }
    }

    private boolean isWorthRetrying(Attempt failed) {
        Outcome outcome = failed.outcome();
        boolean busy = outcome == Outcome.SILENT || outcome == Outcome.CLOSED;
        boolean unreached = outcome == Outcome.TIMED_OUT
                || (outcome == Outcome.NO_ROUTE && !failed.source().isEmpty());
        return switch (retry) {
            case NEVER -> false;
            case IF_BUSY -> busy;
            case IF_UNREACHED -> busy || unreached;
            case ALWAYS -> true;
        };
    }

    /** Whether its {@code due} counts at present. */
    private boolean isTimed(Entry entry) {
        return proving == null || (retry == Retry.ALWAYS && entry.state == State.PROVING);
    }

    private long attemptNanos() {
        return retry == Retry.ALWAYS ? REDIAL_ATTEMPT_NANOS : nanos(settings.connectTimeout());
    }

    private void giveUp(long now) {
        for (Entry entry : entries) {
            Attempt earlier = entry.last;
            if (entry.isOpen()) {
                close(entry, attempt(entry, overdue(entry), now - entry.started, ""), State.DONE);
                // A retry that was cut short says less than the attempt before it.
                if (earlier != null && earlier.outcome() != Outcome.ABANDONED) {
                    entry.last = earlier;
                }
            } else if (earlier == null) {
                entry.last = attempt(entry, Outcome.ABANDONED, 0, "the dial ended before its turn");
            }
            entry.state = State.DONE;
        }
    }

    /** Starts the addresses that are due, and ends the race if none is left. */
    private void advance(long now) {
        boolean allDone = true;
        for (Entry entry : entries) {
            if (entry.state == State.WAITING && entry.due <= now && proving == null) {
                entry.state = State.CONNECTING;
                entry.started = now;
                entry.due = now + attemptNanos();
                actions.add(new Open(entry.index, entry.target));
            }
            allDone &= entry.state == State.DONE;
        }
        if (allDone) {
            List<Attempt> attempts = new ArrayList<>();
            for (Entry entry : entries) {
                attempts.add(entry.last);
            }
            over = true;
            actions.add(new Ended(List.copyOf(attempts)));
        }
    }

    private void close(Entry entry, Attempt attempt, State next) {
        entry.state = next;
        entry.last = attempt;
        actions.add(new Close(entry.index, attempt));
    }

    private Attempt attempt(Entry entry, Outcome outcome, long elapsedNanos, String detail) {
        String source =
                entry.source != null ? entry.source : settings.sourceFor().apply(entry.target);
        String said = outcome == Outcome.LARGE_PACKETS_LOST
                ? Addresses.parseLiteral(source).map(Sockets::describeMtu).orElse("")
                : detail;
        return new Attempt(Addresses.format(entry.target), source, outcome, Duration.ofNanos(elapsedNanos), said);
    }

    private Outcome overdue(Entry entry) {
        if (isProbe() && entry.state == State.PROVING) {
            return Outcome.LARGE_PACKETS_LOST;
        }
        return entry.state == State.CONNECTING ? Outcome.TIMED_OUT : Outcome.SILENT;
    }

    private static long nanos(Duration duration) {
        return Math.min(TimeUnit.NANOSECONDS.convert(duration), FOREVER);
    }
}
