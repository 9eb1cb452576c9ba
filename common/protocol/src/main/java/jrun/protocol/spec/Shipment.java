package jrun.protocol.spec;

import jrun.os.OsText;

/**
 * A file that the launcher sends to the nodes.
 *
 * @param name the absolute name by which the job reaches it, and by which a node that has it is likely to know it
 * @param source where it is read on the launcher's host, and so how it lies beside the files that it leads to
 */
public record Shipment(String name, String source, Kind kind) {
    public Shipment(String name, Kind kind) {
        this(name, name, kind);
    }

    public enum Kind {
        /** The application's jar or one that it needs, for nodes that lack it or have another at its path. */
        IF_MISSING,
        /** A program, from {@code --preload-binary}. */
        BINARY,
        /** A file for the working directory, from {@code --preload-files}. */
        FILE
    }

    /** The name under which a file is shipped: its absolute name, without {@code .} and {@code ..}. */
    public static String tidy(String absoluteName) {
        return OsText.name(OsText.path(absoluteName).normalize());
    }
}
