package jrun.daemon.command;

import java.net.InetSocketAddress;
import java.util.Optional;

/**
 * Where this node's ranks find the server that a framework's rank 0 runs.
 *
 * @param device the interface by which this node and that one reach each other, if it is known
 */
public record Coordinator(InetSocketAddress address, Optional<String> device) {}
