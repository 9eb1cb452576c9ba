package jrun.daemon.spec;

/** One of a rank's two output streams. */
public enum Stream {
    STDOUT,
    STDERR
}
