package jrun.daemon.spec;

/**
 * A file that the launcher sends to the nodes.
 *
 * @param source its absolute name on the launcher's host
 */
public record Shipment(String source, Kind kind) {
    public enum Kind {
        /** The application's jar or one that it needs, for nodes that lack it. */
        IF_MISSING,
        /** A program, from {@code --preload-binary}. */
        BINARY,
        /** A file for the working directory, from {@code --preload-files}. */
        FILE
    }
}
