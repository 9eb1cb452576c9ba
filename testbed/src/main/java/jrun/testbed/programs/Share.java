package jrun.testbed.programs;

/** Prints how many processors this JVM believes it has, its greatest heap in MiB, and the property {@code word}. */
public final class Share {
    private Share() {}

    public static void main(String[] args) {
        Runtime runtime = Runtime.getRuntime();
        System.out.println(
                runtime.availableProcessors() + " " + (runtime.maxMemory() >> 20) + " " + System.getProperty("word"));
    }
}
