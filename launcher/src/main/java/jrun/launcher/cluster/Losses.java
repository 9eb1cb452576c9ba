package jrun.launcher.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import jrun.oob.LinkTiming;
import jrun.rml.Countdown;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import jrun.rml.Link;
import jrun.rml.Rml;
import jrun.rml.Tree;
import jrun.rml.link.Linker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which daemons are lost, and has the launcher adopt their children.
 *
 * <p>A child is adopted once both sides agree that its link is over: it has called the launcher, and its parent is
 * lost or has reported it lost. The whole tree holds its messages while an epoch begins, so that waits until every
 * orphan has called or been given up.
 */
final class Losses {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    /** For KILL to take effect, whether a daemon sends it or the warden of one that has died. */
    private static final Duration KILL_TIME = Duration.ofSeconds(1);

    private final Rml<?> rml;
    private final LinkTiming timing;
    private final EventLoop loop;
    private final BiConsumer<Integer, String> listener;
    private final Map<Integer, Lost> lost = new HashMap<>();
    private final Set<Integer> calling = new TreeSet<>();

    /** Those whose parents have let go of them, each with the deadline for its call. */
    private final Map<Integer, Timer> orphans = new TreeMap<>();

    private State state = State.AWAITING_TREE;

    private enum State {
        AWAITING_TREE,
        WATCHING,
        CLOSED
    }

    private static final class Lost {
        /** When it has given up the launcher at the latest, and so begun to end its ranks. */
        final long givesUpByNs;

        final List<Runnable> waiting = new ArrayList<>();
        boolean vacated;

        Lost(long givesUpByNs) {
            this.givesUpByNs = givesUpByNs;
        }

        void onVacated() {
            vacated = true;
            List.copyOf(waiting).forEach(Runnable::run);
        }
    }

    /** @param listener hears of each lost daemon once, with the reason */
    Losses(Rml<?> rml, LinkTiming timing, EventLoop loop, BiConsumer<Integer, String> listener) {
        this.rml = rml;
        this.timing = timing;
        this.loop = loop;
        this.listener = listener;
    }

    boolean isLost(int name) {
        return lost.containsKey(name);
    }

    Set<Integer> all() {
        return Set.copyOf(lost.keySet());
    }

    Duration longestOutage() {
        return timing.timeout().plus(timeToCall());
    }

    /** Before this, a loss ends the start, and nothing is repaired. */
    void onTreeBuilt() {
        state = State.WATCHING;
    }

    /** Its parent says so. */
    void onLinkLost(int name, Link.Loss loss) {
        if (calling.contains(name) && state == State.WATCHING) {
            orphans.putIfAbsent(name, Timer.NONE);
            adoptIfAllHaveCalled();
        } else {
            drop(name, loss.reason(), loss.timeLeft());
        }
    }

    void onOrphaned(int name) {
        calling.add(name);
        orphans.getOrDefault(name, Timer.NONE).cancel();
        adoptIfAllHaveCalled();
    }

    /** One that had last words has ended its ranks itself. */
    void onExited(int name, Optional<String> lastWords) {
        drop(name, lastWords.orElse(""));
        Lost known = lost.get(name);
        if (known != null) {
            loop.schedule(lastWords.isPresent() ? Duration.ZERO : KILL_TIME, known::onVacated);
        }
    }

    /** For a daemon that may not have begun to miss the launcher. */
    void drop(int name, String reason) {
        drop(name, reason, timing.timeout());
    }

    void whenVacated(int name, Duration killGrace, Runnable then) {
        Lost daemon = Objects.requireNonNull(lost.get(name), "it is not lost");
        Duration left = Duration.ofNanos(daemon.givesUpByNs - loop.nanoTime())
                .plus(killGrace)
                .plus(KILL_TIME);
        Runnable once = Countdown.of(1, then);
        loop.schedule(daemon.vacated || left.isNegative() ? Duration.ZERO : left, once);
        daemon.waiting.add(once);
    }

    void close() {
        state = State.CLOSED;
        orphans.values().forEach(Timer::cancel);
        rml.stopRepairing();
    }

    private void drop(int name, String reason, Duration timeLeft) {
        if (state == State.CLOSED || isLost(name)) {
            return;
        }
        Duration stillTrying =
                timeLeft.plus(timing.ticks(LinkTiming.SKEW_TICKS)).plus(Linker.LEAST_TIME_TO_RETURN);
        lost.put(name, new Lost(loop.nanoTime() + stillTrying.toNanos()));
        calling.remove(name);
        orphans.getOrDefault(name, Timer.NONE).cancel();
        orphans.remove(name);
        // First, so that the jobs know of it before a gather can complete without it.
        listener.accept(name, reason);
        if (state == State.WATCHING) {
            rml.reshape(rml.tree().without(name));
            rml.tree().children(name).forEach(this::awaitOrphan);
            adoptIfAllHaveCalled();
        }
    }

    private void awaitOrphan(int name) {
        if (!isLost(name) && !orphans.containsKey(name)) {
            String reason = "the daemon above it in the tree was lost, and it has not called the launcher since";
            orphans.put(
                    name, calling.contains(name) ? Timer.NONE : loop.schedule(timeToCall(), () -> drop(name, reason)));
        }
    }

    /** A parent that is only cut off from above first tries the launcher itself, and then lets its children go. */
    private Duration timeToCall() {
        return timing.ticks(LinkTiming.SKEW_TICKS).plus(Linker.LEAST_TIME_TO_RETURN.multipliedBy(2));
    }

    private void adoptIfAllHaveCalled() {
        if (state == State.WATCHING && !orphans.isEmpty() && calling.containsAll(orphans.keySet())) {
            Tree next = rml.tree().adopting(orphans.keySet());
            LOG.debug("epoch {}: the launcher adopts daemons {}", next.epoch(), orphans.keySet());
            calling.removeAll(orphans.keySet());
            orphans.clear();
            rml.reshape(next);
        }
    }
}
