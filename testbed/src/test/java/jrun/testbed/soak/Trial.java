package jrun.testbed.soak;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import jrun.testbed.harness.Cut;
import jrun.testbed.harness.Host;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import jrun.testbed.harness.Way;
import org.awaitility.core.ConditionTimeoutException;

/**
 * One job of the soak. Its seed decides everything here; how far the job has got at that moment is up to the machine.
 *
 * @param victim the rank whose process, daemon or node is struck
 * @param delayMillis from the start of the launch to the fault, which also waits for its target to exist
 * @param second a fault that strikes during the clean-up after the first, or NONE
 */
record Trial(
        Way way, Workload workload, Fault fault, int victim, int delayMillis, Fault second, int secondDelayMillis) {
    private static final String OPTIONS = "--kill-grace 500ms --heartbeat-timeout 4s --callback-timeout 15s";

    enum Outcome {
        CLEAN,
        HANG,
        /** A process or a file stayed, or a stack trace was printed. */
        LEFTOVER,
        WRONG_STATUS
    }

    /** @param evidence empty for a clean ending */
    record Verdict(Outcome outcome, String evidence) {}

    static Trial of(long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        Way way = pick(random, List.of(Way.ONE_HOST, Way.SSH, Way.SLURM, Way.DEEP_TREE));
        List<Fault> faults =
                Stream.of(Fault.values()).filter(fault -> fault.canStrike(way)).toList();
        Fault fault = pick(random, faults);
        Fault second = fault != Fault.NONE && random.nextInt(4) == 0
                ? pick(random, faults.stream().filter(Fault::canFollowAnother).toList())
                : Fault.NONE;
        return new Trial(
                way,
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
            String limit = fault == Fault.TIME_LIMIT ? " --timeout " + delayMillis + "ms " : " ";
            Run job = stage.shell(
                            "exec $JRUN " + OPTIONS + limit + workload.program(fault != Fault.NONE) + " >/dev/null")
                    .start();

            Optional<Cut> cut;
            int status;
            try {
                cut = strike(stage, job);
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
            return fault.explains(status) || (second != Fault.NONE && second.explains(status))
                    ? new Verdict(Outcome.CLEAN, "")
                    : new Verdict(Outcome.WRONG_STATUS, testbed.transcript());
        }
    }

    private Optional<Cut> strike(Stage stage, Run job) throws InterruptedException {
        if (fault == Fault.NONE) {
            return Optional.empty();
        }
        Thread.sleep(delayMillis);
        Optional<Cut> cut = Optional.empty();
        if (fault == Fault.NODE_CUT_OFF) {
            cut = Optional.of(new Cut(stage.site(), stage.hostOf(victim)));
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
            case NONE, TIME_LIMIT, NODE_CUT_OFF -> true;
            case RANK_KILLED -> signal(host.findRank(victim), "KILL");
            case INTERRUPTED -> signal(job.find("java"), "INT");
            case TERMINATED -> signal(job.find("java"), "TERM");
            case HUNG_UP -> signal(job.find("java"), "HUP");
            case LAUNCHER_KILLED -> signal(job.find("java"), "KILL");
            case DAEMON_KILLED -> signal(host.daemons().stream().findFirst(), "KILL");
            case DAEMON_FROZEN -> signal(host.daemons().stream().findFirst(), "STOP");
            case STARTER_KILLED -> signal(job.find(way == Way.SLURM ? "srun" : "ssh"), "KILL");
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
