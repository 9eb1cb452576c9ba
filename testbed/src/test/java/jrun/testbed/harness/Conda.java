package jrun.testbed.harness;

/** conda-forge's builds of the newest releases, which {@code .ci/run} installs where it can. */
public final class Conda {
    private static final String PREFIXES = System.getenv().getOrDefault("TESTBED_CONDA", "");

    private Conda() {}

    public static boolean isAtHand() {
        return !PREFIXES.isEmpty();
    }

    /** Where the package of this name is installed. */
    public static String prefix(String name) {
        return PREFIXES + "/" + name;
    }
}
