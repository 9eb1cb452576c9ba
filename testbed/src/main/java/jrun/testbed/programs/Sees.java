package jrun.testbed.programs;

/** Prints those of the named resources that this JVM can load, and {@code java.lang} if that is open to it. */
public final class Sees {
    private Sees() {}

    public static void main(String[] args) {
        for (String resource : args) {
            if (ClassLoader.getSystemResource(resource) != null) {
                System.out.println(resource);
            }
        }
        if (String.class.getModule().isOpen("java.lang", Sees.class.getModule())) {
            System.out.println("java.lang");
        }
    }
}
