package jrun.testbed.harness;

import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Skips a test that this machine cannot run, or fails it if {@code TESTBED_NO_SKIPS} is set. */
public final class Requires {
    /** Where tests, and the commands that they run, look for programs. */
    static final String PATH = Checkout.JAVA_HOME + "/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";

    private Requires() {}

    public static void root() {
        that(new UnixSystem().getUid() == 0, "root");
    }

    public static void programs(String... names) {
        for (String name : names) {
            that(
                    Stream.of(PATH.split(":"))
                            .anyMatch(dir -> Files.isExecutable(Path.of(dir).resolve(name))),
                    name);
        }
    }

    public static void that(boolean present, String what) {
        if (!present && System.getenv("TESTBED_NO_SKIPS") != null) {
            throw new AssertionError("needs " + what + ", and TESTBED_NO_SKIPS is set");
        }
        Assumptions.assumeTrue(present, "needs " + what);
    }
}
