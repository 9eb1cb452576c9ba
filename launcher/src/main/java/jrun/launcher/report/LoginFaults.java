package jrun.launcher.report;

import java.util.List;
import jrun.launcher.allocation.Host;
import jrun.launcher.allocation.StartMethod;
import jrun.launcher.start.Enlistment;
import jrun.launcher.start.LoginCommand;

/** Explains a daemon whose script never ran, by what ssh or srun said. */
final class LoginFaults {
    private static final int SSH_PORT = 22;

    private static final List<Rule> SRUN = List.of(
            new Rule(
                    List.of("step creation temporarily disabled", "step creation still disabled", "nodes are busy"),
                    "srun is waiting for resources",
                    "Slurm will not start the step yet: other steps hold the nodes, or the job is suspended",
                    "squeue --steps to see what is running, or a longer --callback-timeout"),
            new Rule(
                    List.of("Invalid job id", "has expired", "already completing or completed"),
                    "the Slurm allocation is over",
                    "SLURM_JOB_ID names a job that has ended",
                    "get a new allocation, or unset SLURM_JOB_ID and give hosts with -H"));

    private LoginFaults() {}

    static Diagnosis diagnose(Enlistment daemon, StartContext context) {
        String words = String.join("\n", daemon.words());
        boolean slurm = context.method() == StartMethod.SLURM;
        Host host = daemon.host();
        String login = LoginCommand.byHand(context.settings(), host);
        for (Rule rule : slurm ? SRUN : sshRules(host, login)) {
            if (rule.phrases.stream().anyMatch(words::contains)) {
                return new Diagnosis(rule.title, rule.cause, rule.cure);
            }
        }
        String carrier = context.carrier();
        if (words.contains("setsid: failed to execute")) {
            return new Diagnosis(
                    carrier + " cannot be run",
                    "it is not in PATH on this host",
                    "install it, or choose another --launcher");
        }
        String trial = switch (context.method()) {
            case SSH -> login + " bash -c true";
            case SLURM -> "srun -N1 -w " + host.name() + " --overlap bash -c true";
            case FORK -> "bash -c true";
        };
        if (daemon.timedOut()) {
            return new Diagnosis(
                    "the login timed out after "
                            + Folding.duration(context.settings().callbackTimeout()),
                    slurm
                            ? "srun is waiting for resources, or for a node or its prolog"
                            : "packets to the host vanish, DNS hangs, or an rc file is waiting or reading stdin",
                    trial + ", and if that is only slow, a longer --callback-timeout");
        }
        return new Diagnosis(
                carrier + " ended with " + Verdict.status(daemon.exitStatus().orElse(0)),
                words.isEmpty()
                        ? "the login ends before it runs bash, or does not pass stdin on"
                        : "what it said above",
                trial);
    }

    private static List<Rule> sshRules(Host host, String login) {
        String knownAs = host.port().orElse(SSH_PORT) == SSH_PORT
                ? host.name()
                : "'[" + host.name() + "]:" + host.port().getAsInt() + "'";
        return List.of(
                new Rule(
                        List.of("Could not resolve hostname"),
                        "unknown host",
                        "ssh cannot resolve the name",
                        "check its spelling in -H or the hostfile, or give it a HostName in ~/.ssh/config"),
                new Rule(
                        List.of("IDENTIFICATION HAS CHANGED", "has changed and you have requested"),
                        "the host key has changed",
                        "the host was reinstalled, or another is answering in its place",
                        "if the change is expected, run ssh-keygen -R " + knownAs + ", then log in once with " + login),
                new Rule(
                        List.of("Host key verification failed"),
                        "the host key is not known",
                        "ssh has not seen this host before, and jrun never lets it ask",
                        "log in once with " + login + " and check the key, or add the key to ~/.ssh/known_hosts"),
                new Rule(
                        List.of("Permission denied (", "Too many authentication failures"),
                        "authentication failed",
                        "the host accepts none of your keys, and jrun never lets ssh ask for a password",
                        "ssh-copy-id " + host.login() + ", or ssh-add for a key with a passphrase, or "
                                + (host.user().isPresent() ? "another " : "") + "user@" + host.name() + " in -H"),
                new Rule(
                        List.of("_exchange_identification", "banner exchange"),
                        "sshd keeps dropping the login",
                        "it has more logins under way than its MaxStartups allows, or it bars this host",
                        "a lower --concurrent-logins, or a longer --callback-timeout"),
                new Rule(
                        List.of("Connection refused"),
                        "the login was refused",
                        "no sshd is listening on that port",
                        "start sshd on the host, or give its port with port= in a hostfile"),
                new Rule(
                        List.of("No route to host", "Network is unreachable", "Connection timed out"),
                        "ssh has no route to the host",
                        "the host is down, or cannot be reached from here",
                        login + " true, and leave the host out until that works"));
    }

    private record Rule(List<String> phrases, String title, String cause, String cure) {}
}
