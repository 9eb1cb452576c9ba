package jrun.launcher.simulation;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import jrun.rml.EventLoop;

/** The event loop of one process. While it is frozen its clock stands and its tasks wait; once dead, it drops them. */
public final class VirtualLoop implements EventLoop {
    private final Scheduler scheduler;
    private final Deque<Runnable> held = new ArrayDeque<>();
    private State state = State.AWAKE;
    private Runnable onThawed = () -> {};
    private long frozenAtNs;
    private long timeFrozenNs;

    private enum State {
        AWAKE,
        FROZEN,
        DEAD
    }

    public VirtualLoop(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    @Override
    public void execute(Runnable task) {
        scheduler.after(Duration.ZERO, () -> take(task));
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        Alarm alarm = new Alarm(nanoTime() + delay.toNanos(), task);
        alarm.arm();
        return alarm;
    }

    @Override
    public long nanoTime() {
        return (state == State.FROZEN ? frozenAtNs : scheduler.nowNs()) - timeFrozenNs;
    }

    /** Runs a task soon, as when a thread or the kernel has finished something. */
    void soon(Duration longest, Runnable task) {
        schedule(scheduler.upTo(longest), task);
    }

    /** Runs a task within the present event, if this process can. */
    void take(Runnable task) {
        if (state == State.AWAKE && held.isEmpty()) {
            task.run();
        } else if (state != State.DEAD) {
            held.add(task);
        }
    }

    boolean isAwake() {
        return state == State.AWAKE;
    }

    boolean isDead() {
        return state == State.DEAD;
    }

    void freeze() {
        if (state == State.AWAKE) {
            state = State.FROZEN;
            frozenAtNs = scheduler.nowNs();
        }
    }

    void whenThawed(Runnable listener) {
        onThawed = listener;
    }

    void thaw() {
        if (state == State.FROZEN) {
            state = State.AWAKE;
            timeFrozenNs += scheduler.nowNs() - frozenAtNs;
            scheduler.after(Duration.ZERO, this::catchUp);
            onThawed.run();
        }
    }

    void die() {
        state = State.DEAD;
        held.clear();
    }

    private void catchUp() {
        while (state == State.AWAKE && !held.isEmpty()) {
            held.remove().run();
        }
    }

    private final class Alarm implements Timer {
        private final long dueNs;
        private Runnable task;

        Alarm(long dueNs, Runnable task) {
            this.dueNs = dueNs;
            this.task = task;
        }

        void arm() {
            scheduler.after(Duration.ofNanos(dueNs - nanoTime()), () -> take(this::ring));
        }

        @Override
        public void cancel() {
            task = () -> {};
        }

        private void ring() {
            if (nanoTime() < dueNs) {
                arm();
            } else {
                task.run();
            }
        }
    }
}
