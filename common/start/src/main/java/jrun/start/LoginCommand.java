package jrun.start;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import jrun.os.OsText;
import jrun.os.SchedulerVariables;

/** The command that runs bash on one host: through ssh, through the user's agent, or for fork, right here. */
public final class LoginCommand {
    /**
     * It can ask nothing, so a host key that is not known yet is refused. Many reasons for a failure are logged only at
     * INFO. The user's own arguments come first and win.
     */
    private static final List<String> SSH_OPTIONS =
            List.of("-xT", "-oBatchMode=yes", "-oLogLevel=INFO", "-oClearAllForwardings=yes");

    private final List<String> agent;
    private final boolean forks;
    private final Map<String, Host> hosts = new HashMap<>();

    /** @param agent ssh or what stands in its place, with the user's arguments */
    public LoginCommand(List<String> agent, StartMethod method, List<Host> hosts) {
        this.agent = agent;
        this.forks = method == StartMethod.FORK;
        hosts.forEach(host -> this.hosts.put(host.name(), host));
    }

    /** @param oldClient whether ssh has turned out not to know {@code RemoteCommand}, which then needs no undoing */
    ProcessBuilder to(String hostName, boolean oldClient) {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>());
        if (!forks) {
            List<String> options = new ArrayList<>(SSH_OPTIONS);
            options.addAll(oldClient ? List.of("--") : List.of("-oRemoteCommand=none", "--"));
            builder.command().addAll(login(agent, Objects.requireNonNull(hosts.get(hostName)), options));
            SchedulerVariables.withholdGpus(builder.environment());
        }
        builder.command().addAll(BootstrapInput.REMOTE_COMMAND);
        return builder;
    }

    /** The same login as a line for the user's shell, in which ssh may ask its questions. */
    public static String byHand(List<String> agent, Host host) {
        StringJoiner line = new StringJoiner(" ");
        for (String word : login(agent, host, List.of())) {
            line.add(word.matches("[\\w@%+=:,./-]+") ? word : OsText.quote(word));
        }
        return line.toString();
    }

    private static List<String> login(List<String> agent, Host host, List<String> sshOptions) {
        List<String> command = new ArrayList<>(agent);
        if (command.get(0).equals("ssh") || command.get(0).endsWith("/ssh")) {
            command.addAll(host.portOption());
            command.addAll(sshOptions);
            command.add(host.destination());
        } else {
            command.add(host.destination());
            command.addAll(host.portOption());
        }
        return command;
    }
}
