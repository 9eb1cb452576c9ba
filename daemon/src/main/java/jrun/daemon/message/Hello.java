package jrun.daemon.message;

import java.util.Optional;
import jrun.daemon.spec.NodeFacts;

/**
 * A daemon has called back.
 *
 * @param contact where it listens, if it was told to
 */
public record Hello(NodeFacts facts, Optional<String> contact) implements Message {}
