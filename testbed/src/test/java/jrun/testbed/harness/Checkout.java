package jrun.testbed.harness;

import java.net.URISyntaxException;
import java.nio.file.Path;

/** Where the built product lies. */
public final class Checkout {
    public static final Path ROOT = findRoot();
    public static final Path LIB = ROOT.resolve("launcher/target/lib");
    public static final Path EXAMPLES = ROOT.resolve("examples/target/examples.jar");
    public static final Path PROGRAMS = ROOT.resolve("testbed/target/programs.jar");
    public static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
    public static final Path JAVA = JAVA_HOME.resolve("bin/java");

    private Checkout() {}

    private static Path findRoot() {
        try {
            var testClasses = Checkout.class.getProtectionDomain().getCodeSource();
            return Path.of(testClasses.getLocation().toURI())
                    .resolve("../../..")
                    .normalize();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
