package jrun.os;

/** The threads that do blocking I/O for an event loop. There are a few per rank, so their stacks are small. */
public final class Threads {
    private static final long STACK_BYTES = 512 << 10;

    private Threads() {}

    /** A daemon thread: none of them may keep jrun alive. */
    public static Thread start(String name, Runnable work) {
        Thread thread = create(name, work);
        thread.start();
        return thread;
    }

    public static Thread create(String name, Runnable work) {
        Thread thread = new Thread(null, work, name, STACK_BYTES);
        thread.setDaemon(true);
        return thread;
    }
}
