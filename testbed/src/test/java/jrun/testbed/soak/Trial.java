package jrun.testbed.soak;

import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import jrun.testbed.harness.Command;
import jrun.testbed.harness.Cut;
import jrun.testbed.harness.Host;
import jrun.testbed.harness.Links;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import jrun.testbed.harness.Way;
import jrun.testbed.soak.Fault.Effect;
import org.awaitility.core.ConditionTimeoutException;

/**
 * One job of the soak. Its seed decides everything here; how far the job has got at that moment is up to the machine.
 *
 * @param pooled whether it is one of many jobs that are submitted to a pool at once, more than it has slots for
 * @param victim the rank whose process, daemon or node is struck
 * @param delayMillis from the start of the launch to the fault, which also waits for its target to exist
 * @param second a fault that strikes while jrun deals with the first, or NONE
 */
record Trial(
        Way way,
        boolean pooled,
        boolean restarts,
        boolean encrypted,
        Workload workload,
        Fault fault,
        int victim,
        int delayMillis,
        Fault second,
        int secondDelayMillis) {
    private static final String OPTIONS = "--kill-grace 500ms --callback-timeout 15s";
    private static final int OUTAGE_MILLIS = 4000;

    /** Short jobs, and then two of the workload. It ends with the status of the first that fails. */
    private static final String MANY_JOBS = """
    submit() { { jrun "$@" >/dev/null; echo $?; } & }
    while read -r status; do ((status == 0)) || exit "$status"; done < <(
      for size in 1 2 1 3 1 2; do submit -np $size sleep 0.1; done
      for copy in 1 2; do submit %s; done
    )""";

    enum Outcome {
        CLEAN,
        HANG,
        /** A process or a file stayed, or a stack trace was printed. */
        LEFTOVER,
        WRONG_STATUS,
        /** Two attempts ran at once. */
        OVERLAP
    }

    /** @param evidence empty for a clean ending */
    record Verdict(Outcome outcome, String evidence) {}

    static Trial of(long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        Way way = pick(random, List.of(Way.ONE_HOST, Way.SSH, Way.SLURM, Way.DEEP_TREE));
        boolean pooled = random.nextInt(3) == 0;
        List<Fault> faults = Stream.of(Fault.values())
                .filter(fault -> fault.canStrike(way, pooled))
                .toList();
        Fault fault = pick(random, faults);
        Fault second = fault != Fault.NONE && random.nextInt(4) == 0
                ? pick(random, faults.stream().filter(Fault::canFollowAnother).toList())
                : Fault.NONE;
        return new Trial(
                way,
                pooled,
                random.nextBoolean(),
                random.nextInt(5) == 0,
                pick(random, List.of(Workload.values())),
                fault,
                random.nextInt(Stage.RANKS),
                1 + random.nextInt(way == Way.ONE_HOST ? 1000 : 3000),
                second,
                random.nextInt(500));
    }

    Verdict run() throws InterruptedException {
        try (Testbed testbed = new Testbed()) {
            Stage stage = way.stage(
                    fault == Fault.NODE_CUT_OFF ? testbed.privateCluster(Testbed.USUAL_CLUSTER) : testbed.cluster());
            stage.site().script("workload", workload.script());
            Run job = command(stage).start();

            Optional<Cut> cut;
            boolean wasRunning;
            int status;
            try {
                Thread.sleep(fault == Fault.NONE ? 0 : delayMillis);
                wasRunning = stage.hostOf(victim).findRank(victim).isPresent();
                cut = strike(stage, job);
                // A restart ends the workload by itself, but a pool has other jobs too.
                if (fault.effect == Effect.HEALED || mayWake() || (pooled && isSurvivable())) {
                    stage.site().write(Workload.ENOUGH, "");
                }
                status = job.await().status();
            } catch (ConditionTimeoutException e) {
                return new Verdict(Outcome.HANG, e.getMessage() + testbed.transcript());
            }
            try {
                cut.ifPresent(Cut::mendOnceTheNodeIsClean);
                testbed.verify();
            } catch (ConditionTimeoutException | AssertionError e) {
                return new Verdict(Outcome.LEFTOVER, e.getMessage() + testbed.transcript());
            }
            if (Files.exists(stage.site().file(Workload.OVERLAP))) {
                return new Verdict(Outcome.OVERLAP, testbed.transcript());
            }
            return isRight(status, wasRunning)
                    ? new Verdict(Outcome.CLEAN, "")
                    : new Verdict(Outcome.WRONG_STATUS, testbed.transcript());
        }
    }

    private boolean isSurvivable() {
        return fault.effect == Effect.HEALED || (restarts && fault.effect == Effect.RETRIED);
    }

    /** The end of its own ssh wakes a frozen daemon, which then goes on as if nothing had happened. */
    private boolean mayWake() {
        return fault == Fault.DAEMON_FROZEN && second == Fault.SSH_KILLED;
    }

    /** Nothing is retried in start-up, and a pool's short jobs have no restarts. */
    private boolean isRight(int status, boolean wasRunning) {
        if (status == 0) {
            return isSurvivable() || mayWake();
        }
        boolean mustSurvive =
                isSurvivable() && wasRunning && second.effect == Effect.HEALED && !(pooled && fault.losesAHost());
        return !mustSurvive && (fault.explains(status, pooled) || second.explains(status, pooled));
    }

    private Command command(Stage stage) {
        String options = OPTIONS + " --heartbeat-timeout " + (fault == Fault.OUTAGE ? "10s" : "4s")
                + (encrypted ? " --encrypt " : " ");
        String job = (fault == Fault.TIME_LIMIT ? "--timeout " + delayMillis + "ms " : "")
                + (restarts ? "--max-restarts 1 " : "")
                + workload.program();
        if (!pooled) {
            return stage.shell("exec $JRUN " + options + job + " >/dev/null");
        }
        return stage.shell(
                        "exec " + (way == Way.ONE_HOST ? "jrun " : "$JRUN ") + options + "--pool -- bash -c \"$JOBS\"")
                .env("JOBS", MANY_JOBS.formatted("--kill-grace 500ms " + (way == Way.ONE_HOST ? "-np 3 " : "") + job));
    }

    /** Returns the cut that is still to be mended, if any. */
    private Optional<Cut> strike(Stage stage, Run job) throws InterruptedException {
        Optional<Cut> cut = Optional.empty();
        if (fault == Fault.NODE_CUT_OFF) {
            cut = Optional.of(new Cut(stage.site(), stage.hostOf(victim)));
        } else if (fault == Fault.OUTAGE) {
            Cut outage = new Cut(stage.site(), stage.hostOf(victim));
            Thread.sleep(OUTAGE_MILLIS);
            outage.mend();
        } else {
            Wait.until("a target for " + fault, () -> hit(fault, stage, job) || !job.isRunning());
        }
        Thread.sleep(second == Fault.NONE ? 0 : secondDelayMillis);
        hit(second, stage, job);
        return cut;
    }

    /** Returns false if the target does not exist at the moment. */
    private boolean hit(Fault what, Stage stage, Run job) {
        Host host = stage.hostOf(victim);
        return switch (what) {
            case NONE, TIME_LIMIT, OUTAGE, NODE_CUT_OFF -> true;
            case LINKS_RESET -> Links.reset(stage.site(), host) > 0;
            case RANK_KILLED -> signal(host.findRank(victim).filter(Workload::goesOn), "KILL");
            case INTERRUPTED -> signal(job.find("java"), "INT");
            case TERMINATED -> signal(job.find("java"), "TERM");
            case HUNG_UP -> signal(job.find("java"), "HUP");
            case LAUNCHER_KILLED -> signal(job.find("java"), "KILL");
            case DAEMON_KILLED -> signal(host.daemons().stream().findFirst(), "KILL");
            case DAEMON_FROZEN -> signal(host.daemons().stream().findFirst(), "STOP");
            case SSH_KILLED -> signal(job.find("ssh"), "KILL");
            case SRUN_KILLED -> signal(job.find("srun"), "KILL");
            case CANCELLED -> stage.site().shell("scancel $SLURM_JOB_ID").run().status() == 0;
        };
    }

    private static boolean signal(Optional<Proc> target, String name) {
        target.ifPresent(process -> process.signal(name));
        return target.isPresent();
    }

    private static <T> T pick(RandomGenerator random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
