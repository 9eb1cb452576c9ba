package jrun.protocol.spec;

/** One of a rank's two output streams. */
public enum Stream {
    STDOUT,
    STDERR
}
