package jrun.daemon.command;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.ProcessLimits;

/**
 * What only the daemon knows about its node.
 *
 * @param launcherHost whether the launcher runs here too
 * @param environment the daemon's own
 * @param rankJars the absolute names of the jars that jrun supplies to ranks
 * @param shipped where each file that the launcher sent is on this node, by its name on the launcher
 */
public record NodeContext(
        boolean launcherHost,
        Map<String, String> environment,
        String javaCommand,
        List<String> rankJars,
        Map<String, String> shipped,

        ProcessLimits limits,
        Optional<FrameworkVariables> framework) {}
