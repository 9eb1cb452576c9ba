package jrun.testbed.harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A running {@code testbed/cluster}. It ends when its stdin does, so it cannot outlive this JVM. */
final class Cluster implements AutoCloseable {
    private final Process process;
    private final List<Host> hosts = new ArrayList<>();

    Cluster(List<String> options) {
        Requires.root();
        Requires.programs("ip", "nft", "perl", "ssh", "sshd");
        if (options.contains("--slurm")) {
            Requires.programs("munged", "slurmctld", "slurmd", "srun");
        }
        ProcessBuilder builder = new ProcessBuilder(Checkout.ROOT + "/testbed/cluster");
        builder.command().addAll(options);
        builder.command().addAll(List.of("--", "sh", "-c", "echo up; exec cat"));
        builder.environment().clear();
        builder.environment().put("PATH", Requires.PATH);
        process = Io.unchecked(builder.redirectErrorStream(true)::start);
        awaitUp();
        findHosts();
    }

    /** Head, then the nodes. */
    List<Host> hosts() {
        return hosts;
    }

    @Override
    public void close() {
        try {
            process.getOutputStream().close();
        } catch (IOException alreadyEnded) {
            process.destroyForcibly();
        }
        process.onExit().join();
    }

    private void awaitUp() {
        String said = process.inputReader()
                .lines()
                .takeWhile(line -> !line.equals("up"))
                .collect(Collectors.joining("\n"));
        if (!said.isEmpty()) {
            close();
            throw new IllegalStateException("the cluster did not start cleanly:\n" + said);
        }
    }

    private void findHosts() {
        List<Proc> family = new Proc(process.pid()).family();
        for (Proc member : family) {
            Optional<String> node = member.variable("CLUSTER_HOST");
            node.ifPresent(name -> hosts.add(Host.inCluster(name, member)));
        }
        hosts.sort(Comparator.comparing(node -> Integer.parseInt(node.name().substring(1))));
        hosts.add(0, Host.inCluster("head", family.get(1)));
    }
}
