package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import jrun.launcher.runtime.SubmittedJob;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ExitStatus;
import jrun.protocol.Launch;

/** One job of a simulation: what its ranks are to do, what they did, and how it ended. */
final class SimulatedJob {
    private final IntFunction<List<Step>> program;
    private final Oracle oracle;
    private final SimulatedTerminal terminal;
    private SubmittedJob submitted;
    private Launch launch;
    private List<Cause> causes;

    SimulatedJob(World world, VirtualLoop loop, int size, IntFunction<List<Step>> program, Timeline timeline) {
        this.program = program;
        this.oracle = new Oracle(size, timeline);
        this.terminal = new SimulatedTerminal(world, loop, oracle, timeline);
        world.jobs().add(this);
    }

    List<Step> stepsOf(int rank) {
        return program.apply(rank);
    }

    Oracle oracle() {
        return oracle;
    }

    SimulatedTerminal terminal() {
        return terminal;
    }

    SubmittedJob submitted() {
        return submitted;
    }

    /** Present once a daemon has it. */
    Optional<Launch> launch() {
        return Optional.ofNullable(launch);
    }

    boolean hasEnded() {
        return causes != null;
    }

    List<Cause> causes() {
        assertThat(causes).as("the causes of the job's end").isNotNull();
        return causes;
    }

    int status() {
        return causes().isEmpty() ? ExitStatus.SUCCESS : causes().get(0).status();
    }

    void onSubmitted(SubmittedJob job) {
        submitted = job;
    }

    void onLaunched(Launch order) {
        launch = order;
    }

    void onEnded(List<Cause> ended) {
        assertThat(causes).as("an earlier end").isNull();
        causes = ended;
    }

    /** When nothing more can happen. */
    void check() {
        oracle.checkNoRankIsLeft();
        if (causes != null && causes.isEmpty()) {
            oracle.checkNothingIsOwed();
            oracle.checkAllOutputWasShown();
        }
    }
}
