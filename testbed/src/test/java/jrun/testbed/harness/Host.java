package jrun.testbed.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One host of a site, seen from outside: its processes and its files. */
public final class Host {
    private final String name;
    private final Path root;
    private final List<String> entrance;
    private final Predicate<Proc> owns;
    private final List<String> temporaryDirectories;
    private final Predicate<Path> mayBeLeftover;

    private Host(
            String name,
            Path root,
            List<String> entrance,
            Predicate<Proc> owns,
            List<String> temporaryDirectories,
            Predicate<Path> mayBeLeftover) {
        this.name = name;
        this.root = root;
        this.entrance = entrance;
        this.owns = owns;
        this.temporaryDirectories = temporaryDirectories;
        this.mayBeLeftover = mayBeLeftover;
    }

    /** This machine is shared, so only what has the test's own HOME or TMPDIR, or jrun's name, is the test's. */
    static Host thisMachine(Path home, Path tmpdir) {
        return new Host(
                Io.read(Path.of("/proc/sys/kernel/hostname")).strip(),
                Path.of("/"),
                List.of(),
                process -> process.variable("HOME").equals(Optional.of(home.toString())),
                List.of(tmpdir.toString(), "/tmp", "/dev/shm"),
                file -> file.startsWith(tmpdir) || file.getFileName().toString().startsWith("jrun-"));
    }

    /** Everything in a cluster's host is the test's, except the directory that any JVM leaves. */
    static Host inCluster(String name, Proc init) {
        String namespace = init.pidNamespace();
        return new Host(
                name,
                Path.of("/proc/" + init.pid() + "/root"),
                List.of("nsenter", "--target=" + init.pid(), "--net", "--mount", "--uts", "--ipc", "--pid"),
                process -> process.pidNamespace().equals(namespace),
                List.of("/tmp", "/dev/shm"),
                file -> !file.getFileName().toString().startsWith("hsperfdata_"));
    }

    public String name() {
        return name;
    }

    /** How the test reaches what this host calls {@code absolutePath}. */
    public Path path(String absolutePath) {
        return root.resolve(absolutePath.substring(1));
    }

    public List<Proc> processes() {
        return Proc.all().filter(owns).filter(Proc::isAlive).toList();
    }

    /** Waits for a process to appear. */
    public Proc process(String what, Predicate<Proc> matches) {
        return Wait.forValue(
                what + " on " + name, () -> processes().stream().filter(matches).findFirst());
    }

    public Proc daemon() {
        return process("the daemon", Host::isDaemon);
    }

    public List<Proc> daemons() {
        return processes().stream().filter(Host::isDaemon).toList();
    }

    /** The rank's own process, not one of its children. */
    public Proc rank(int rank) {
        return Wait.forValue("rank " + rank + " on " + name, () -> findRank(rank));
    }

    public Optional<Proc> findRank(int rank) {
        Predicate<Proc> ofRank = p -> p.variable("JRUN_RANK").equals(Optional.of(Integer.toString(rank)));
        return processes().stream()
                .filter(ofRank.and(p -> p.parent().filter(Proc::isJava).isPresent()))
                .findFirst();
    }

    /** What lies in the places where a job keeps its directories, sockets and shared memory. */
    List<Path> temporaryFiles() {
        List<Path> found = new ArrayList<>();
        for (String directory : temporaryDirectories) {
            try (Stream<Path> files = Files.list(path(directory))) {
                files.filter(mayBeLeftover).forEach(found::add);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return found;
    }

    /** The words that make a command run on this host. */
    List<String> entrance() {
        return entrance;
    }

    @Override
    public String toString() {
        return name;
    }

    private static boolean isDaemon(Proc process) {
        return process.isJava() && process.arguments().contains("jrun.daemon.DaemonMain");
    }
}
