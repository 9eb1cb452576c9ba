package jrun.net;

import java.net.InetSocketAddress;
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
 * Tries all of a peer's addresses at once, each in its own lane. The caller does the I/O: it reports events with the
 * {@code on} methods, starting with {@link #onTime}, carries out what {@link #poll} then gives, and calls {@code
 * onTime} again after {@link #nanosToWait}. Events that come too late for their lane are ignored.
 *
 * <pre>
 * WAITING -> CONNECTING -> GREETING -> PROVING -> won
 * </pre>
 *
 * <p>A lane that fails is DONE, unless it had connected and met only silence or a hang-up, as a busy peer would give:
 * then it is WAITING again. At most one lane is PROVING, and the rest wait meanwhile. That lane has until the dial's
 * deadline, since the peer may already count it as the link.
 */
public final class Race {
    private static final long MAX_STAGGER_NANOS = 50_000_000;
    private static final long ALL_STARTED_NANOS = 400_000_000;
    private static final long FIRST_BACKOFF_NANOS = 50_000_000;
    private static final long MAX_BACKOFF_NANOS = 1_000_000_000;
    private static final long FOREVER = Long.MAX_VALUE / 4;

    private final List<Lane> lanes = new ArrayList<>();
    private final Queue<Action> actions = new ArrayDeque<>();
    private final Settings settings;
    private final boolean probing;
    private final long startNanos;
    private final SplittableRandom jitter;

    // Times other than the arguments named nowNanos count from the start of the race.
    private final long deadline;
    private @Nullable Lane proving;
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

    /** What the caller is to do. The last action of a race is {@link Won} or {@link Ended}. */
    public sealed interface Action {}

    /** Connect, and start a {@link Handshake.Dialer}. */
    public record Open(int lane, InetSocketAddress target) implements Action {}

    /** Send the proof. */
    public record Prove(int lane) implements Action {}

    /** Close the lane's connection. */
    public record Close(int lane, Attempt attempt) implements Action {}

    /** The lane's connection is the link. */
    public record Won(int lane, Attempt attempt) implements Action {}

    /** There is no link; this is what came of each address. */
    public record Ended(List<Attempt> attempts) implements Action {}

    private enum State {
        WAITING,
        CONNECTING,
        GREETING,
        PROVING,
        DONE
    }

    private static final class Lane {
        final int index;
        final InetSocketAddress target;
        State state = State.WAITING;
        /** When the lane starts, if it is waiting, and otherwise when it gives up. */
        long due;

        long started;
        long roundTrip;
        long backoff = FIRST_BACKOFF_NANOS;

        @Nullable
        String source;

        @Nullable
        Attempt last;

        Lane(int index, InetSocketAddress target, long due) {
            this.index = index;
            this.target = target;
            this.due = due;
        }

        boolean isOpen() {
            return state != State.WAITING && state != State.DONE;
        }
    }

    private Race(List<InetSocketAddress> targets, Settings settings, boolean probing, long seed, long nowNanos) {
        this.settings = settings;
        this.probing = probing;
        this.startNanos = nowNanos;
        this.jitter = new SplittableRandom(seed);
        this.deadline = probing ? FOREVER : nanos(settings.dialTimeout());
        long stagger = Math.min(MAX_STAGGER_NANOS, ALL_STARTED_NANOS / Math.max(1, targets.size()));
        for (InetSocketAddress target : targets) {
            lanes.add(new Lane(lanes.size(), target, lanes.size() * stagger));
        }
    }

    /**
     * A race for one link.
     *
     * @param targets as {@link DialOrder} sorts them
     * @param seed differs between dialers, so that those shed together do not come back together
     */
    public static Race dial(List<InetSocketAddress> targets, Settings settings, long seed, long nowNanos) {
        return new Race(targets, settings, false, seed, nowNanos);
    }

    /** A race that nobody wins: each address is tried once, as far as the peer's proof of identity. */
    public static Race probe(List<InetSocketAddress> targets, Settings settings, long nowNanos) {
        return new Race(targets, settings, true, 0, nowNanos);
    }

    public @Nullable Action poll() {
        return actions.poll();
    }

    public boolean isOver() {
        return over;
    }

    /** How long {@link #onTime} can wait. */
    public long nanosToWait(long nowNanos) {
        long wake = deadline;
        for (Lane lane : lanes) {
            if (proving == null && lane.state != State.DONE) {
                wake = Math.min(wake, lane.due);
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
        } else if (proving == null) {
            for (Lane lane : lanes) {
                if (lane.isOpen() && lane.due <= now) {
                    fail(lane, overdue(lane), "", now);
                }
            }
        }
        advance(now);
    }

    public void onConnected(int index, String source, long roundTripNanos) {
        Lane lane = lanes.get(index);
        if (lane.state == State.CONNECTING) {
            lane.state = State.GREETING;
            lane.source = source;
            lane.roundTrip = roundTripNanos;
        }
    }

    /** The handshake gave {@link Handshake.Verified}. */
    void onVerified(int index, long nowNanos) {
        long now = nowNanos - startNanos;
        Lane lane = lanes.get(index);
        if (lane.state != State.GREETING) {
            return;
        }
        if (probing) {
            close(lane, attempt(lane, Outcome.CONNECTED, lane.roundTrip, ""), State.DONE);
            advance(now);
            return;
        }
        lane.state = State.PROVING;
        proving = lane;
        actions.add(new Prove(index));
        for (Lane other : lanes) {
            if (other.index != index && other.isOpen()) {
                close(other, attempt(other, Outcome.ABANDONED, now - other.started, ""), State.WAITING);
                other.due = now;
            }
        }
    }

    /** The handshake gave {@link Handshake.Established}. */
    void onEstablished(int index, long nowNanos) {
        Lane lane = lanes.get(index);
        if (lane.state == State.PROVING) {
            lane.state = State.DONE;
            over = true;
            actions.add(new Won(index, attempt(lane, Outcome.CONNECTED, nowNanos - startNanos - lane.started, "")));
        }
    }

    /** Takes what came of reading a lane's handshake. */
    public void onStep(int index, Handshake.@Nullable Step step, long nowNanos) {
        if (step instanceof Handshake.Verified) {
            onVerified(index, nowNanos);
        } else if (step instanceof Handshake.Established) {
            onEstablished(index, nowNanos);
        } else if (step instanceof Handshake.Rejected rejected) {
            onFailed(index, rejected.outcome(), rejected.detail(), nowNanos);
        }
    }

    public void onFailed(int index, Outcome outcome, String detail, long nowNanos) {
        long now = nowNanos - startNanos;
        Lane lane = lanes.get(index);
        if (lane.isOpen()) {
            fail(lane, outcome, detail, now);
            advance(now);
        }
    }

    private void fail(Lane lane, Outcome outcome, String detail, long now) {
        proving = null;
        lane.due = now + lane.backoff / 2 + jitter.nextLong(lane.backoff);
        lane.backoff = Math.min(2 * lane.backoff, MAX_BACKOFF_NANOS);
        boolean again = !probing && (outcome == Outcome.SILENT || outcome == Outcome.CLOSED) && lane.due < deadline;
        close(lane, attempt(lane, outcome, now - lane.started, detail), again ? State.WAITING : State.DONE);
        for (Lane next : lanes) {
            if (next.state == State.WAITING && next.last == null && next.due > now) {
                next.due = now;
                break;
            }
        }
    }

    private void giveUp(long now) {
        for (Lane lane : lanes) {
            Attempt earlier = lane.last;
            if (lane.isOpen()) {
                close(lane, attempt(lane, overdue(lane), now - lane.started, ""), State.DONE);
                // A retry that was cut short says less than the attempt before it.
                if (earlier != null && earlier.outcome() != Outcome.ABANDONED) {
                    lane.last = earlier;
                }
            } else if (earlier == null) {
                lane.last = attempt(lane, Outcome.ABANDONED, 0, "the dial ended before its turn");
            }
            lane.state = State.DONE;
        }
    }

    /** Starts the lanes that are due, and ends the race if none is left. */
    private void advance(long now) {
        boolean allDone = true;
        for (Lane lane : lanes) {
            if (lane.state == State.WAITING && lane.due <= now && proving == null) {
                lane.state = State.CONNECTING;
                lane.started = now;
                lane.due = now + nanos(settings.connectTimeout());
                actions.add(new Open(lane.index, lane.target));
            }
            allDone &= lane.state == State.DONE;
        }
        if (allDone) {
            List<Attempt> attempts = new ArrayList<>();
            for (Lane lane : lanes) {
                attempts.add(lane.last);
            }
            over = true;
            actions.add(new Ended(List.copyOf(attempts)));
        }
    }

    private void close(Lane lane, Attempt attempt, State next) {
        lane.state = next;
        lane.last = attempt;
        actions.add(new Close(lane.index, attempt));
    }

    private Attempt attempt(Lane lane, Outcome outcome, long elapsedNanos, String detail) {
        String source = lane.source != null ? lane.source : settings.sourceFor().apply(lane.target);
        return new Attempt(Addresses.format(lane.target), source, outcome, Duration.ofNanos(elapsedNanos), detail);
    }

    private static Outcome overdue(Lane lane) {
        return lane.state == State.CONNECTING ? Outcome.TIMED_OUT : Outcome.SILENT;
    }

    private static long nanos(Duration duration) {
        return Math.min(TimeUnit.NANOSECONDS.convert(duration), FOREVER);
    }
}
