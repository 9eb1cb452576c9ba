package jrun.os;

import java.util.Objects;

/** Which jrun this is. A launcher and its daemons must be the same release. */
public final class Release {
    private Release() {}

    /** From the jar's manifest, which a JVM with class data reads without opening the jar. */
    public static String version() {
        return Objects.requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
