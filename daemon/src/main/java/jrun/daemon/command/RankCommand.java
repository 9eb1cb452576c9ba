package jrun.daemon.command;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How to start one rank.
 *
 * @param environment all of it, but for the wire-up variables
 * @param cpus what to bind it to, as a list for {@code taskset}
 */
public record RankCommand(
        List<String> arguments, Map<String, String> environment, String directory, Optional<String> cpus) {}
