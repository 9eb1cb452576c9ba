package jrun.rml;

/** Runs a task when it has itself been run a given number of times. For one thread. */
public final class Countdown implements Runnable {
    private final Runnable then;
    private int remaining;

    private Countdown(int count, Runnable then) {
        this.remaining = count;
        this.then = then;
    }

    public static Countdown of(int count, Runnable then) {
        if (count < 1) {
            throw new IllegalArgumentException("a countdown from " + count);
        }
        return new Countdown(count, then);
    }

    @Override
    public void run() {
        if (--remaining == 0) {
            then.run();
        }
    }
}
