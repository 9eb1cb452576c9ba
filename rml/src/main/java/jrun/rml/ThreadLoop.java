package jrun.rml;

import java.time.Duration;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import jrun.rml.EventLoop.Timer;

/**
 * An event loop on the thread that calls {@link #run}. Its queue is bounded by its producers, each of which waits for
 * its last delivery to be taken before it makes the next.
 */
public final class ThreadLoop implements EventLoop {
    /** Sleeping in short stretches is how the loop notices that it was suspended. */
    private static final long LONGEST_SLEEP_NS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final long SUSPENSION_NS = TimeUnit.SECONDS.toNanos(2);
    private static final Duration LONGEST_DELAY = Duration.ofDays(36_500);

    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final TreeSet<Alarm> alarms = new TreeSet<>();
    private long originNs = System.nanoTime();
    private long alarmsSet;
    private boolean stopped;

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        long delayNs = (delay.compareTo(LONGEST_DELAY) < 0 ? delay : LONGEST_DELAY).toNanos();
        Alarm alarm = new Alarm(nanoTime() + delayNs, alarmsSet++, task);
        alarms.add(alarm);
        return alarm;
    }

    @Override
    public long nanoTime() {
        return System.nanoTime() - originNs;
    }

    /** Runs tasks until one of them calls {@link #stop} or throws. It may be called again. */
    public void run() throws InterruptedException {
        while (!stopped) {
            if (!alarms.isEmpty() && alarms.first().dueNs <= nanoTime()) {
                runDueAlarm();
            } else {
                awaitTask();
            }
        }
        stopped = false;
    }

    public void stop() {
        stopped = true;
    }

    /** What has already arrived goes first: it may be the very answer that the alarm has been waiting for. */
    private void runDueAlarm() {
        Alarm due = alarms.first();
        for (int waiting = tasks.size(); waiting > 0 && !stopped; waiting--) {
            tasks.remove().run();
        }
        if (!stopped && alarms.remove(due)) {
            due.task.run();
        }
    }

    private void awaitTask() throws InterruptedException {
        if (alarms.isEmpty()) {
            tasks.take().run();
            return;
        }
        long beforeNs = nanoTime();
        long sleepNs = Math.min(alarms.first().dueNs - beforeNs, LONGEST_SLEEP_NS);
        Runnable task = tasks.poll(sleepNs, TimeUnit.NANOSECONDS);
        long oversleptNs = nanoTime() - beforeNs - sleepNs;
        if (oversleptNs > SUSPENSION_NS) {
            originNs += oversleptNs;
        }
        if (task != null) {
            task.run();
        }
    }

    private final class Alarm implements Timer, Comparable<Alarm> {
        private final long dueNs;
        private final long sequence;
        private final Runnable task;

        Alarm(long dueNs, long sequence, Runnable task) {
            this.dueNs = dueNs;
            this.sequence = sequence;
            this.task = task;
        }

        @Override
        public void cancel() {
            alarms.remove(this);
        }

        @Override
        public int compareTo(Alarm other) {
            return dueNs != other.dueNs ? Long.compare(dueNs, other.dueNs) : Long.compare(sequence, other.sequence);
        }
    }
}
