package jrun.protocol;

import java.util.Optional;
import jrun.os.hardware.NodeFacts;

/**
 * A daemon has called back.
 *
 * @param contact where it listens, if it was told to
 */
public record DaemonHello(NodeFacts facts, Optional<String> contact) implements Message {}
