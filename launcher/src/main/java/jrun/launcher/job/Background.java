package jrun.launcher.job;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import jrun.daemon.ExitStatus;
import jrun.daemon.os.Threads;
import jrun.daemon.os.Trouble;
import jrun.launcher.options.UsageException;

/** Runs the steps that touch the user's files. Each has a thread to itself, so one that hangs holds up no other. */
public final class Background {
    private final Executor loop;
    private final Executor threads = Executors.newCachedThreadPool(work -> Threads.create("files", work));

    public Background(Executor loop) {
        this.loop = loop;
    }

    /** One of the two is called, on the loop. A step's trouble, even a bug, is only its own job's. */
    public <T> void run(Step<T> step, Consumer<T> done, Consumer<UsageException> refused) {
        threads.execute(() -> {
            try {
                T result = step.run();
                loop.execute(() -> done.accept(result));
            } catch (UsageException e) {
                loop.execute(() -> refused.accept(e));
            } catch (RuntimeException | OutOfMemoryError e) {
                UsageException trouble = new UsageException(Trouble.describe(e), ExitStatus.JRUN_FAILED);
                loop.execute(() -> refused.accept(trouble));
            }
        });
    }

    /** For work that nobody waits for. */
    public void start(Runnable work) {
        threads.execute(work);
    }

    /** Work that may block. */
    public interface Step<T> {
        T run() throws UsageException;
    }
}
