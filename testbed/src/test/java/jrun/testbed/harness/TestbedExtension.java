package jrun.testbed.harness;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.opentest4j.TestAbortedException;

/** Gives each test a testbed, verifies it after a pass, and shows what was run after a failure. */
final class TestbedExtension implements ParameterResolver, AfterEachCallback {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Testbed.class;
    }

    @Override
    public Testbed resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return testbed(context);
    }

    /** The store closes the testbed afterwards. */
    @Override
    public void afterEach(ExtensionContext context) {
        Testbed testbed = testbed(context);
        Throwable failure = context.getExecutionException().orElse(null);
        if (failure == null) {
            try {
                testbed.verify();
            } catch (AssertionError e) {
                throw new AssertionError(e.getMessage() + "\n" + testbed.transcript(), e);
            }
        } else if (!(failure instanceof TestAbortedException)) {
            failure.addSuppressed(new Transcript(testbed.transcript()));
        }
    }

    private static Testbed testbed(ExtensionContext context) {
        return context.getStore(Namespace.create(TestbedExtension.class))
                .getOrComputeIfAbsent(Testbed.class, key -> new Testbed(), Testbed.class);
    }

    private static final class Transcript extends Exception {
        private static final long serialVersionUID = 1;

        Transcript(String text) {
            super(text, null, false, false);
        }
    }
}
