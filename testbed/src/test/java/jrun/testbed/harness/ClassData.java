package jrun.testbed.harness;

import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;

/**
 * The first run of a newly built jrun makes its class-data archive in the background. That would look like a
 * leftover, so it is done once before any test, and the tests only use the archive.
 */
final class ClassData {
    private static boolean prepared;

    private ClassData() {}

    static synchronized void prepare() {
        if (prepared) {
            return;
        }
        prepared = true;
        ProcessBuilder first = new ProcessBuilder(Checkout.ROOT + "/bin/jrun", "--version")
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.INHERIT);
        first.environment().clear();
        first.environment().put("PATH", Requires.PATH);
        Io.unchecked(first::start).onExit().join();
        Wait.on("the class-data archive")
                .atMost(Duration.ofMinutes(3))
                .until(() -> Proc.all().noneMatch(ClassData::isMaker));
    }

    private static boolean isMaker(Proc process) {
        return process.arguments().stream()
                .anyMatch(word -> word.startsWith(Checkout.ROOT + "/") && word.endsWith("/class-data.bash"));
    }
}
