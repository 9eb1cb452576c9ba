package jrun.testbed.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Hands one test its sites, and checks and clears them afterwards. A {@link SystemTest} takes it as a parameter. */
public final class Testbed implements AutoCloseable {
    /** The cluster that most tests share. */
    public static final String USUAL_CLUSTER = "--nodes 3 --slurm";

    /** Tests that run at the same time share no cluster, or each would take the other's job for a leftover. */
    private static final ThreadLocal<Map<String, Cluster>> CLUSTERS_OF_THREAD = ThreadLocal.withInitial(HashMap::new);

    /** For the same reason they take turns on this machine, which has only one {@code /dev/shm}. */
    private static final Lock THIS_MACHINE = new ReentrantLock(true);

    private static final AtomicInteger SITES_MADE = new AtomicInteger();

    private final List<Site> sites = new ArrayList<>();
    private final List<Path> sandboxes = new ArrayList<>();
    private final List<Cluster> privateClusters = new ArrayList<>();
    private final List<String> sharedClusters = new ArrayList<>();
    private final Map<String, Cluster> running = CLUSTERS_OF_THREAD.get();
    private boolean holdsThisMachine;
    private boolean verified;

    /** This machine, with a HOME and a TMPDIR of the test's own. Jobs here keep to loopback. */
    public Site thisMachine() {
        if (!holdsThisMachine) {
            THIS_MACHINE.lock();
            holdsThisMachine = true;
        }
        Path sandbox = Io.unchecked(() -> Files.createTempDirectory("testbed-").toRealPath());
        sandboxes.add(sandbox);
        return register(Site.onThisMachine(sandbox));
    }

    /** Head, and n1 to n3 with ssh and Slurm. */
    public Site cluster() {
        return cluster(USUAL_CLUSTER);
    }

    /** A cluster with these options of {@code testbed/cluster}. Other tests use it too, so leave it as it is. */
    public Site cluster(String options) {
        Cluster cluster = running.computeIfAbsent(options, Testbed::start);
        sharedClusters.add(options);
        return siteIn(cluster);
    }

    /** A cluster that the test may damage. */
    public Site privateCluster(String options) {
        Cluster cluster = start(options);
        privateClusters.add(cluster);
        return siteIn(cluster);
    }

    /** Checks that nothing was left behind on any host, and that no stack trace was printed. */
    public void verify() {
        for (Site site : sites) {
            if (site.runs().stream().anyMatch(Run::printedForbiddenStackTrace)) {
                throw new AssertionError("a stack trace was printed");
            }
            site.awaitClean();
        }
        verified = true;
    }

    /** Every command that was run, with its output, and what is still running. */
    public String transcript() {
        StringBuilder transcript = new StringBuilder();
        for (Site site : sites) {
            site.runs().forEach(run -> transcript.append('\n').append(run.transcript()));
            site.newProcesses().forEach(process -> transcript.append("\nrunning: " + process));
        }
        return transcript.toString();
    }

    @Override
    public void close() {
        try {
            sites.forEach(Site::sweep);
        } finally {
            if (holdsThisMachine) {
                THIS_MACHINE.unlock();
            }
        }
        sandboxes.forEach(Io::deleteTree);
        privateClusters.forEach(Cluster::close);
        if (!verified) {
            // Whatever went wrong must not fail the next test too.
            sharedClusters.stream().distinct().map(running::remove).forEach(Cluster::close);
        }
    }

    private static Cluster start(String options) {
        return new Cluster(List.of(options.split(" +")));
    }

    private Site siteIn(Cluster cluster) {
        return register(Site.in(cluster, "test" + SITES_MADE.incrementAndGet()));
    }

    private Site register(Site site) {
        sites.add(site);
        return site;
    }
}
