package jrun.start;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import jrun.os.OsText;
import jrun.os.SchedulerVariables;
import jrun.os.Tools;
import jrun.protocol.spec.JobSpec;

/** The command that runs bash on one host: through ssh, qrsh or the user's agent, or right here. */
public final class LoginCommand {
    /**
     * It can ask nothing, so a host key that is not known yet is refused. Many reasons for a failure are logged only at
     * INFO. The user's own arguments come first and win.
     */
    private static final List<String> SSH_OPTIONS =
            List.of("-xT", "-oBatchMode=yes", "-oLogLevel=INFO", "-oClearAllForwardings=yes");

    private final List<String> agent;
    private final StartMethod method;
    private final Map<String, String> environment;
    private final Function<String, Host> hosts;

    /** The ways to a host, each of which is tried if the one before it turns out not to work. */
    enum Way {
        QRSH,
        AGENT,
        /** Before 7.6, ssh does not know {@code RemoteCommand}, which then needs no undoing. */
        OLD_SSH
    }

    /**
     * @param agent ssh or what stands in its place, with the user's arguments
     * @param hosts by their names
     */
    public LoginCommand(
            List<String> agent, StartMethod method, Map<String, String> environment, Function<String, Host> hosts) {
        this.agent = agent;
        this.method = method;
        this.environment = environment;
        this.hosts = hosts;
    }

    /** For a method that needs no login. */
    public static LoginCommand here(StartMethod method) {
        return new LoginCommand(List.of(), method, Map.of(), name -> {
            throw new IllegalStateException(method + " logs in nowhere");
        });
    }

    /** Present inside a job of Grid Engine's, if its programs can be found. */
    public static Optional<String> qrsh(Map<String, String> environment) {
        return environment.containsKey("JOB_ID") && environment.containsKey("SGE_ROOT")
                ? Tools.lookUp(
                        "qrsh",
                        environment.getOrDefault("PATH", "") + ":" + environment.getOrDefault("SGE_BINARY_PATH", ""))
                : Optional.empty();
    }

    Way firstWay() {
        return method == StartMethod.GRID_ENGINE ? Way.QRSH : Way.AGENT;
    }

    ProcessBuilder to(String hostName, Way way) {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>());
        if (method == StartMethod.RENDEZVOUS) {
            builder.environment().put(JobSpec.OWN_ENVIRONMENT_VARIABLE, "1");
        } else if (method != StartMethod.FORK) {
            List<String> options = new ArrayList<>(SSH_OPTIONS);
            options.addAll(way == Way.OLD_SSH ? List.of("--") : List.of("-oRemoteCommand=none", "--"));
            builder.command()
                    .addAll(
                            way == Way.QRSH
                                    ? List.of(qrsh(environment).orElse("qrsh"), "-inherit", hostName)
                                    : login(agent, hosts.apply(hostName), options));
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
