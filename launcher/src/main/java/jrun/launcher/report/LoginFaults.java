package jrun.launcher.report;

import java.util.List;
import java.util.Optional;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.runtime.job.CauseText;
import jrun.launcher.text.Folding;
import jrun.start.Host;
import jrun.start.LoginCommand;
import jrun.start.SshFailure;
import jrun.start.StartMethod;

/** Explains a daemon whose script never ran, by what ssh or srun said. */
final class LoginFaults {
    private static final int SSH_PORT = 22;

    private static final List<Rule> SRUN = List.of(
            new Rule(
                    List.of("option '--overlap'", "option '--whole'"),
                    "this Slurm is too old",
                    "jrun needs Slurm 20.11 or later to start its daemons with srun",
                    "--launcher ssh"),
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

    static Diagnosis diagnose(DaemonStatus daemon, StartContext context) {
        String words = String.join("\n", daemon.words());
        boolean slurm = context.method() == StartMethod.SLURM;
        Host host = daemon.host();
        String login = LoginCommand.byHand(context.settings().loginAgent(), host);
        Optional<SshFailure> failure = slurm ? Optional.empty() : SshFailure.in(words);
        if (failure.isPresent()) {
            return ofSsh(failure.get(), host, login);
        }
        for (Rule rule : SRUN) {
            if (slurm && rule.phrases.stream().anyMatch(words::contains)) {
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
            case SLURM ->
                "srun -N1 -w " + host.name() + " --overlap bash -c true"
                        + (host.own() ? " (or --launcher-in-step=false, which needs no srun for this host)" : "");
            case GRID_ENGINE -> "qrsh -inherit " + host.name() + " bash -c true";
            case FORK, RENDEZVOUS -> "bash -c true";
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
                carrier + " ended with " + CauseText.status(daemon.exitStatus().orElse(0)),
                words.isEmpty() ? "the login ends before it runs bash, or does not pass stdin on" : Diagnosis.AS_SAID,
                trial);
    }

    private static Diagnosis ofSsh(SshFailure failure, Host host, String login) {
        String knownAs = host.port().orElse(SSH_PORT) == SSH_PORT
                ? host.name()
                : "'[" + host.name() + "]:" + host.port().getAsInt() + "'";
        return switch (failure) {
            case NO_REMOTE_COMMAND ->
                new Diagnosis(
                        "ssh refuses its settings",
                        "this ssh is too old for RemoteCommand",
                        "take it out of ~/.ssh/config");
            case JUMP_HOST_CANNOT_FORWARD ->
                new Diagnosis(
                        "the jump host cannot reach it",
                        "the host is down or unknown there, or the jump host allows no forwarding",
                        login + " true, and leave the host out until that works");
            case UNKNOWN_HOST ->
                new Diagnosis(
                        "unknown host",
                        "ssh cannot resolve the name",
                        "check its spelling in -H or the hostfile, or give it a HostName in ~/.ssh/config; if"
                                + " it is still starting, --wait-for-hosts");
            case KEY_CHANGED ->
                new Diagnosis(
                        "the host key has changed",
                        "the host was reinstalled, or another is answering in its place",
                        "if the change is expected, run ssh-keygen -R " + knownAs + ", then log in once with " + login);
            case KEY_UNKNOWN ->
                new Diagnosis(
                        "the host key is not known",
                        "ssh has not seen this host before, and jrun never lets it ask",
                        "log in once with " + login + " and check the key, or add the key to ~/.ssh/known_hosts");
            case NOT_AUTHENTICATED ->
                new Diagnosis(
                        "authentication failed",
                        "the host accepts none of your keys, and jrun never lets ssh ask for a password",
                        "ssh-copy-id " + host.login() + ", or ssh-add for a key with a passphrase, or "
                                + (host.user().isPresent() ? "another " : "") + "user@" + host.name() + " in -H");
            case NOT_ADMITTED ->
                new Diagnosis(
                        "the host does not admit you",
                        "it takes no logins now, or only those of users who have a job on it",
                        "run jrun in an allocation that has the host, or leave the host out");
            case NO_COMMON_ALGORITHM ->
                new Diagnosis(
                        "ssh and sshd have no algorithm in common",
                        "one of them is much older, or its settings allow too few",
                        "allow one of those that the host offers, in ~/.ssh/config or --agent-args, until " + login
                                + " true works");
            case REFUSED ->
                new Diagnosis(
                        "the login was refused",
                        "no sshd is listening on that port",
                        "start sshd on the host, or give its port with port= in a hostfile");
            case NO_ROUTE ->
                new Diagnosis(
                        "ssh has no route to the host",
                        "the host is down, or cannot be reached from here",
                        login + " true, and leave the host out until that works");
            case DROPPED ->
                new Diagnosis(
                        "sshd keeps dropping the login",
                        "it has more logins under way than its MaxStartups allows, or it bars this host or user",
                        "a lower --concurrent-logins, or a longer --callback-timeout");
        };
    }

    private record Rule(List<String> phrases, String title, String cause, String cure) {}
}
