package jrun.launcher.start;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jrun.launcher.allocation.Host;
import jrun.launcher.allocation.StartMethod;
import jrun.launcher.options.Settings;
import jrun.launcher.placement.Plan;

/** The command that runs bash on one host: through ssh, through the user's agent, or for fork, right here. */
final class LoginCommand {
    /**
     * It can ask nothing, so a host key that is not known yet is refused. The user's own arguments come first and win.
     */
    private static final List<String> SSH_OPTIONS =
            List.of("-xT", "-oBatchMode=yes", "-oLogLevel=ERROR", "-oClearAllForwardings=yes", "-oRemoteCommand=none");

    private final Settings settings;
    private final boolean forks;
    private final Map<String, Host> hosts = new HashMap<>();

    LoginCommand(Settings settings, Plan plan) {
        this.settings = settings;
        this.forks = plan.startMethod() == StartMethod.FORK;
        plan.hosts().forEach(host -> hosts.put(host.name(), host));
    }

    List<String> to(String hostName) {
        List<String> command = new ArrayList<>();
        if (!forks) {
            addLogin(Objects.requireNonNull(hosts.get(hostName)), command);
        }
        command.addAll(Briefing.REMOTE_COMMAND);
        return command;
    }

    private void addLogin(Host host, List<String> command) {
        command.addAll(settings.launchAgent().orElse(List.of("ssh")));
        boolean isSsh = command.get(0).equals("ssh") || command.get(0).endsWith("/ssh");
        command.addAll(settings.agentArguments());
        List<String> port = host.port().isPresent()
                ? List.of("-p", Integer.toString(host.port().getAsInt()))
                : List.of();
        String destination = host.user().map(user -> user + "@").orElse("") + host.name();
        if (isSsh) {
            command.addAll(SSH_OPTIONS);
            command.addAll(port);
            command.addAll(List.of("--", destination));
        } else {
            command.add(destination);
            command.addAll(port);
        }
    }
}
