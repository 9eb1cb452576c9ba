package jrun.launcher.runtime;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import jrun.launcher.cli.UsageException;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ErrorText;
import jrun.os.Threads;

/** Runs the steps that touch the user's files. Each has a thread to itself, so one that hangs holds up no other. */
public record Background(Executor loop, Executor threads) {
    /** A step that takes longer than this is held up: its job's time limit runs, and other jobs may pass. */
    public static final Duration PATIENCE = Duration.ofSeconds(1);

    public static Background of(Executor loop) {
        return new Background(loop, Executors.newCachedThreadPool(work -> Threads.create("files", work)));
    }

    /** One of the two is called, on the loop. A step's trouble, even a bug, is only its own job's. */
    public <T> void run(Step<T> step, Consumer<T> done, Consumer<Cause> refused) {
        threads.execute(() -> {
            try {
                T result = step.run();
                loop.execute(() -> done.accept(result));
            } catch (UsageException e) {
                loop.execute(() -> refused.accept(Cause.of(e)));
            } catch (RuntimeException | OutOfMemoryError e) {
                Cause trouble = Cause.failure(ErrorText.describe(e));
                loop.execute(() -> refused.accept(trouble));
            }
        });
    }

    /** Work that may block. */
    public interface Step<T> {
        T run() throws UsageException;
    }
}
