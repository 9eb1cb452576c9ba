package jrun.testbed.soak;

import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import jrun.testbed.harness.Cut;
import jrun.testbed.harness.Host;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Links;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;

/**
 * {@code CheckpointSoak SEED}: one job of the {@code primes} example must get the right answer, though each of its
 * first hundred attempts has its links reset and then loses a rank or a host.
 */
public final class CheckpointSoak {
    private static final int KILLS = 100;
    private static final int HOSTS = 12;
    private static final int RANKS = 3;

    /** Every so many kills, one takes a host. That uses up all the spares. */
    private static final int HOST_PERIOD = 11;

    private static final long LIMIT = 100_000_000;
    private static final String ANSWER = "there are 5761455 primes below " + LIMIT;

    private final RandomGenerator random;
    private final Site site;
    private final List<Host> living;
    private final List<Cut> cuts = new ArrayList<>();
    private final Run job;
    private int resets;

    private CheckpointSoak(long seed, Site site) {
        this.random = new SplittableRandom(seed);
        this.site = site;
        this.living = new ArrayList<>(site.hosts().subList(1, HOSTS + 1));
        String hosts = String.join(",", living.stream().map(Host::name).toList());
        // The ranks that are left print where they were when their peer went.
        this.job = site.jrun("--max-restarts %d --heartbeat-timeout 6s --kill-grace 500ms --radix 2 -H %s -np %d"
                                .formatted(KILLS, hosts, RANKS)
                        + " examples.jar primes " + LIMIT + " saved")
                .allowingStackTrace()
                .start();
    }

    public static void main(String[] args) {
        long seed = Long.parseLong(args[0]);
        try (Testbed testbed = new Testbed()) {
            try {
                System.out.println("seed " + seed + ": "
                        + new CheckpointSoak(seed, testbed.privateCluster("--nodes " + HOSTS)).run());
                testbed.verify();
            } catch (RuntimeException | AssertionError e) {
                System.err.println("seed " + seed + testbed.transcript());
                throw e;
            }
        }
    }

    private String run() {
        for (int attempt = 0; attempt < KILLS; attempt++) {
            strike(attempt);
            job.awaitErr("jrun: restart " + (attempt + 1) + " of");
        }
        long saved = progress();
        Result result = job.await(Duration.ofMinutes(10)).assertStatus(0);
        cuts.forEach(Cut::mendOnceTheNodeIsClean);
        if (!result.out().endsWith(ANSWER + "\n") || saved == 0) {
            throw new AssertionError("the answer is wrong, or owes nothing to a checkpoint");
        }
        int lost = HOSTS - living.size();
        return "%s, after %d killed ranks, %d lost hosts and %d resets; the last attempt began at %d"
                .formatted(ANSWER, KILLS - lost, lost, resets, saved);
    }

    private void strike(int attempt) {
        Victim victim = Wait.forValue("a rank of attempt " + attempt, () -> find(random.nextInt(RANKS), attempt));
        // On a fast machine too, some work must be left after the last kill.
        long share = LIMIT * (attempt + 1) / (2 * KILLS);
        for (int pause = 0; pause < 2; pause++) {
            long until = System.nanoTime() + random.nextLong(1_000_000_000L);
            Wait.until("the next fault", () -> System.nanoTime() - until > 0 || progress() > share);
            resets += Links.reset(site, pause == 0 ? victim.host : living.get(random.nextInt(living.size())));
        }
        if (job.err().contains("jrun: restart " + (attempt + 1) + " of")) {
            throw new AssertionError("attempt " + attempt + " failed by itself");
        }
        if ((attempt + 1) % HOST_PERIOD != 0) {
            victim.rank.signal("KILL");
            return;
        }
        living.remove(victim.host);
        switch (living.size() % 3) {
            case 0 -> victim.host.daemon().signal("KILL");
            case 1 -> victim.host.daemon().signal("STOP");
            default -> cuts.add(new Cut(site, victim.host));
        }
    }

    private record Victim(Host host, Proc rank) {}

    private Optional<Victim> find(int rank, int attempt) {
        return living.stream()
                .flatMap(host -> host.findRank(rank).map(process -> new Victim(host, process)).stream())
                .filter(found -> found.rank.variable("JRUN_RESTART_COUNT").equals(Optional.of("" + attempt)))
                .findFirst();
    }

    private long progress() {
        return Files.exists(site.file("saved"))
                ? Long.parseLong(Io.read(site.file("saved")).split(" ", 2)[0])
                : 0;
    }
}
