package jrun.launcher.report;

import java.util.List;
import java.util.Optional;
import jrun.launcher.cli.Settings;
import jrun.start.StartMethod;

/**
 * How daemons were started, which decides what can be advised.
 *
 * @param advertised the launcher's addresses, with their ports
 * @param acceptFailure why the launcher could not take a call, if that has happened
 */
public record StartContext(
        StartMethod method, Settings settings, List<String> advertised, Optional<String> acceptFailure) {
    /** The program that carried the daemons to their hosts. */
    String carrier() {
        return switch (method) {
            case SSH -> settings.launchAgent().map(agent -> agent.get(0)).orElse("ssh");
            case SLURM -> "srun";
            case GRID_ENGINE -> "qrsh or ssh";
            case FORK, RENDEZVOUS -> "bash";
        };
    }

    /** Whether daemons are meant to find the launcher on their own loopback. */
    boolean dialsLoopback() {
        return method == StartMethod.FORK || settings.oobTunnel();
    }

    boolean couldTunnel() {
        return method == StartMethod.SSH && !settings.oobTunnel();
    }
}
