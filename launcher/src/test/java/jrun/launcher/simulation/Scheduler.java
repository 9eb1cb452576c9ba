package jrun.launcher.simulation;

import java.time.Duration;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;

/** The one clock and the one source of chance. Events run in the order of their times, then of their scheduling. */
public final class Scheduler {
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final Random random;
    private long nowNs;
    private long scheduled;
    private boolean steady;

    public Scheduler(long seed) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
    }

    Random random() {
        return random;
    }

    /** From now on all takes as long as it may, for a run that is to be timed. */
    void makeSteady() {
        steady = true;
    }

    boolean isSteady() {
        return steady;
    }

    long nowNs() {
        return nowNs;
    }

    /** Mostly a small part of {@code longest}, so that now and then one thing is overtaken by many others. */
    Duration upTo(Duration longest) {
        double share = steady ? 1 : random.nextDouble();
        return Duration.ofNanos((long) (longest.toNanos() * share * share * share));
    }

    void after(Duration delay, Runnable task) {
        at(nowNs + delay.toNanos(), task);
    }

    void at(long dueNs, Runnable task) {
        events.add(new Event(dueNs, scheduled++, task));
    }

    /** Returns false if nothing is left to happen. */
    boolean step() {
        Event event = events.poll();
        if (event == null) {
            return false;
        }
        nowNs = event.dueNs;
        event.task.run();
        return true;
    }

    /** Runs all that falls due within this time. */
    public void advance(Duration time) {
        long endNs = nowNs + time.toNanos();
        while (!events.isEmpty() && events.element().dueNs <= endNs) {
            step();
        }
        nowNs = endNs;
    }

    private record Event(long dueNs, long sequence, Runnable task) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return dueNs != other.dueNs ? Long.compare(dueNs, other.dueNs) : Long.compare(sequence, other.sequence);
        }
    }
}
