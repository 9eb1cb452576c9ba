package jrun.testbed.harness;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Enforces {@link Alone}. JUnit's own isolation would hold for the test's whole class. */
final class TurnExtension implements BeforeEachCallback, AfterEachCallback {
    private static final ReadWriteLock CORES = new ReentrantReadWriteLock(true);

    @Override
    public void beforeEach(ExtensionContext context) {
        turn(context).lock();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        turn(context).unlock();
    }

    private static Lock turn(ExtensionContext context) {
        return context.getRequiredTestMethod().isAnnotationPresent(Alone.class) ? CORES.writeLock() : CORES.readLock();
    }
}
