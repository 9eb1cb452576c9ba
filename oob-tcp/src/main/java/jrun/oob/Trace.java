package jrun.oob;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The logger behind {@code --trace oob}. */
final class Trace {
    static final Logger LOG = LoggerFactory.getLogger("jrun.oob");

    private Trace() {}
}
