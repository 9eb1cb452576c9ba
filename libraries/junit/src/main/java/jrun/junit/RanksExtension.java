package jrun.junit;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import mpi.internal.comm.ThreadJob;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Runs an {@link MpiTest} on its ranks, in place of the one run that JUnit would make. */
final class RanksExtension implements InvocationInterceptor {
    /** For the other ranks to end once one has failed. */
    private static final long GRACE_SECONDS = 5;

    private record Ending(int rank, Optional<Throwable> failure) {}

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> test, ExtensionContext context)
            throws InterruptedException {
        invocation.skip();
        MpiTest settings = AnnotationSupport.findAnnotation(test.getExecutable(), MpiTest.class)
                .orElseThrow();
        if (settings.ranks() < 1) {
            throw new IllegalArgumentException("@MpiTest needs at least 1 rank, not " + settings.ranks());
        }
        ThreadJob job = new ThreadJob(settings.ranks(), Map.of("JRUN_MPI_CHECK", "1"));
        BlockingQueue<Ending> endings = new ArrayBlockingQueue<>(2 * settings.ranks());
        Map<Integer, Thread> running = new TreeMap<>();
        Class<?> testClass = context.getRequiredTestClass();
        for (int rank = 0; rank < settings.ranks(); rank++) {
            RankLoader loader = new RankLoader(rank, testClass.getClassLoader());
            running.put(
                    rank,
                    start(
                            job,
                            rank,
                            new RankRun(
                                    loader,
                                    testClass,
                                    test.getExecutable(),
                                    test.getArguments(),
                                    context.getRequiredTestInstances().getAllInstances(),
                                    settings.init()),
                            endings));
        }

        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(settings.timeout());
        try {
            while (!running.isEmpty()) {
                Ending ending = endings.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (ending == null) {
                    throw timedOut(job, running, settings.timeout());
                }

                if (ending.failure.orElse(null) instanceof TestAbortedException assumption) {
                    throw assumption;
                }
                if (ending.failure.isPresent()) {
                    throw failureOf(ending.rank, ending.failure.get());
                }
                running.remove(ending.rank);
            }
        } finally {
            job.end("the test is over");
            deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(GRACE_SECONDS);
            for (Thread rank : running.values()) {
                rank.interrupt();
                TimeUnit.NANOSECONDS.timedJoin(rank, deadline - System.nanoTime());
            }
        }
    }

    private static Thread start(ThreadJob job, int rank, RankRun run, BlockingQueue<Ending> endings) {
        Thread thread = new Thread(
                () -> {
                    job.enter(rank);
                    // Told before the other ranks can notice, so that the cause comes before its symptoms.
                    try {
                        run.run(failure -> endings.add(new Ending(rank, Optional.of(failure))));
                        endings.add(new Ending(rank, Optional.empty()));
                    } catch (Throwable failure) {
                        endings.add(new Ending(rank, Optional.of(failure)));
                    } finally {
                        job.leave(rank);
                    }
                },
                "rank " + rank);
        thread.setContextClassLoader(run.loader());
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** With the rank's own stack, and the values that an IDE shows side by side. */
    private static AssertionError failureOf(int rank, Throwable cause) {
        String message = "rank " + rank + ": " + (cause instanceof AssertionError ? cause.getMessage() : cause);
        AssertionError error =
                cause instanceof AssertionFailedError failed && failed.isExpectedDefined() && failed.isActualDefined()
                        ? new AssertionFailedError(
                                message,
                                failed.getExpected().getStringRepresentation(),
                                failed.getActual().getStringRepresentation(),
                                cause)
                        : new AssertionError(message, cause);
        error.setStackTrace(cause.getStackTrace());
        return error;
    }

    private static AssertionError timedOut(ThreadJob job, Map<Integer, Thread> running, int seconds) {
        StringBuilder message = new StringBuilder("the test has not ended after " + seconds + " s:");
        running.keySet()
                .forEach(rank -> message.append("\n  rank " + rank
                        + job.waitOf(rank).map(what -> " waits for " + what).orElse(" is running")));
        AssertionError error = new AssertionError(message.toString());
        error.setStackTrace(running.values().iterator().next().getStackTrace());
        return error;
    }
}
