package jrun.testbed.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where one test runs its commands: this machine, or a cluster. Commands start in a fresh directory that every host
 * and user can write, which holds {@code examples.jar} and {@code programs.jar}, with {@code jrun} on the PATH.
 */
public final class Site {
    /** The checkout, as every user of a cluster can reach it. */
    public static final String CLUSTER_CHECKOUT = "/run/cluster/jrun";

    private final List<Host> hosts;
    private final String directory;
    private final Map<String, String> environment = new HashMap<>();
    private final Leftovers leftovers;
    private final List<Run> runs = new ArrayList<>();
    private Leftovers ofJobs;

    private Site(List<Host> hosts, String directory, String checkout) {
        ClassData.prepare();
        this.hosts = hosts;
        this.directory = directory;
        this.leftovers = new Leftovers(hosts);
        this.ofJobs = leftovers;
        environment.put("PATH", checkout + "/bin:" + Requires.PATH);
        environment.put("LANG", "C.UTF-8");
        environment.put("JRUN_CLASS_DATA", "use");
        Io.permit(Io.unchecked(() -> Files.createDirectory(head().path(directory))), "rwxrwxrwx");
        for (Path jar : List.of(Checkout.EXAMPLES, Checkout.PROGRAMS)) {
            Io.unchecked(() -> Files.copy(jar, file(jar.getFileName().toString())));
        }
    }

    static Site onThisMachine(Path sandbox) {
        Path home = Io.unchecked(() -> Files.createDirectory(sandbox.resolve("home")));
        Path tmpdir = Io.unchecked(() -> Files.createDirectory(sandbox.resolve("tmp")));
        Site site = new Site(List.of(Host.thisMachine(home, tmpdir)), sandbox + "/work", Checkout.ROOT.toString());
        site.environment.put("HOME", home.toString());
        site.environment.put("TMPDIR", tmpdir.toString());
        site.environment.put("XDG_CACHE_HOME", Checkout.ROOT + "/testbed/target/cache");
        return site;
    }

    static Site in(Cluster cluster, String name) {
        Site site = new Site(cluster.hosts(), "/run/cluster/scratch/" + name, CLUSTER_CHECKOUT);
        site.environment.put("HOME", "/run/cluster/home/root");
        site.environment.put("USER", "root");
        return site;
    }

    /** Runs jrun with {@code words}, split at spaces, and then each of {@code more} as it is. */
    public Command jrun(String words, String... more) {
        return command("jrun " + words, more);
    }

    /** Runs a bash script, in which a pipeline fails if any part of it does. */
    public Command shell(String script) {
        return command("bash -o pipefail -c", script);
    }

    /** Runs {@code words}, split at spaces, and then each of {@code more} as it is. */
    public Command command(String words, String... more) {
        List<String> line = Stream.concat(Stream.of(words.strip().split(" +")), Stream.of(more))
                .toList();
        return new Command(line, head(), directory, environment, runs::add);
    }

    /** An interactive bash on a pseudo-terminal. Its stdin is the keyboard, and its stdout the screen. */
    public Run terminal() {
        Requires.programs("script");
        String shell = "stty cols 200 rows 50; PS1='prompt> ' exec bash --norc --noediting -i";
        Run terminal = command("script --quiet --return /dev/null --command", shell)
                .env("TERM", "xterm")
                .env("SHELL", "/bin/sh")
                .start();
        return terminal.awaitOut("prompt> ");
    }

    /**
     * Makes a Slurm allocation, and runs all later commands inside it. The allocation outlasts the check for
     * leftovers, so that Slurm's own clean-up cannot hide any.
     */
    public void allocate(String sallocOptions) {
        command("salloc --quiet " + sallocOptions + " sh -c", "env >allocation; echo granted; exec cat")
                .fixture()
                .start()
                .awaitOut("granted");
        Io.read(file("allocation"))
                .lines()
                .filter(line -> line.startsWith("SLURM_"))
                .forEach(line -> {
                    String[] entry = line.split("=", 2);
                    environment.put(entry[0], entry[1]);
                });
    }

    /** Starts a pool, and runs all later commands inside it. What the idle pool consists of is no leftover. */
    void openPool(String options) {
        Run pool = jrun("--pool " + options + " -- sh -c", "echo $JRUN_POOL; read -r _")
                .fixture()
                .start()
                .awaitOut("\n");
        environment.put("JRUN_POOL", pool.out().strip());
        ofJobs = new Leftovers(hosts);
    }

    /** Sets a variable for all later commands. */
    public void export(String name, String value) {
        environment.put(name, value);
    }

    /** The host that commands run on, unless they say otherwise. */
    public Host head() {
        return hosts.get(0);
    }

    public Host host(String name) {
        return hosts.stream()
                .filter(host -> host.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(name + " is not one of " + hosts));
    }

    public List<Host> hosts() {
        return hosts;
    }

    /** The working directory, as the hosts name it. */
    public String directory() {
        return directory;
    }

    /** How the test reaches a file in the working directory. */
    public Path file(String name) {
        return head().path(directory).resolve(name);
    }

    /** Writes a file in the working directory, and returns its absolute path as the hosts name it. */
    public String write(String name, String content) {
        Io.unchecked(() -> Files.createDirectories(file(name).getParent()));
        Io.unchecked(() -> Files.writeString(file(name), content));
        return directory + "/" + name;
    }

    /** As {@link #write}, for an executable bash script. */
    public String script(String name, String body) {
        String path = write(name, "#!/bin/bash\n" + body + "\n");
        Io.permit(file(name), "rwxr-xr-x");
        return path;
    }

    public void awaitFile(String name) {
        Wait.until("the file " + name, () -> Files.exists(file(name)));
    }

    /** Waits until no host has a process or temporary file that was not there when the test began. */
    public void awaitClean() {
        awaitClean(Wait.DEADLINE);
    }

    public void awaitClean(Duration deadline) {
        boolean pooled = environment.containsKey("JRUN_POOL");
        // A pool's own ranks would be excused along with it.
        ofJobs.awaitNone(
                deadline,
                runs.stream().filter(run -> run.isFixture() && !pooled).toList());
    }

    List<Run> runs() {
        return runs;
    }

    /** Ends whatever the test started. */
    void sweep() {
        runs.forEach(Run::stop);
        leftovers.processes().forEach(process -> process.signal("KILL"));
    }

    /** A host's {@code /tmp} is not empty to begin with when the checkout lies in it. */
    public List<Path> newFiles(Host host) {
        return leftovers.newFiles(host);
    }

    List<Proc> newProcesses() {
        return leftovers.processes();
    }
}
