package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import jrun.launcher.runtime.SubmittedJob;
import jrun.launcher.runtime.job.Cause;
import jrun.os.ExitStatus;
import jrun.protocol.Launch;
import jrun.protocol.ProcessId;
import jrun.protocol.spec.HostSpec;

/** One job of a simulation: what its ranks are to do, what they did, and how it ended. */
final class SimulatedJob {
    private final SimulatedTerminal terminal;
    private final NavigableMap<Integer, Launch> launchesByNumber = new TreeMap<>();
    private final NavigableMap<Integer, List<HostSpec>> hostsByNumber = new TreeMap<>();
    private Function<Launch, IntFunction<List<Step>>> programs;
    private SubmittedJob submitted;
    private List<Cause> causes;

    SimulatedJob(World world, VirtualLoop loop, int size, IntFunction<List<Step>> program, Timeline timeline) {
        this.programs = launch -> program;
        this.terminal = new SimulatedTerminal(world, loop, new Oracle(size, timeline), timeline);
        world.jobs().add(this);
    }

    /** For a job whose attempts differ. Call it before the first. */
    SimulatedJob running(Function<Launch, IntFunction<List<Step>>> programOfAttempt) {
        programs = programOfAttempt;
        return this;
    }

    List<Step> stepsOf(ProcessId rank) {
        return programs.apply(launchesByNumber.get(rank.job())).apply(rank.rank());
    }

    /** That of the latest attempt. */
    Oracle oracle() {
        return terminal.oracle();
    }

    /** Whether the attempt with this number in the pool is one of this job's. */
    boolean has(int number) {
        return launchesByNumber.containsKey(number);
    }

    Oracle oracle(int number) {
        Launch launch = launchesByNumber.get(number);
        return terminal.attempts().get(launch.parent().isPresent() ? 0 : launch.restartCount());
    }

    /** Two attempts never run at once. */
    void onRankStarting(ProcessId rank) {
        for (int number : launchesByNumber.keySet()) {
            if (number != rank.job()) {
                assertThat(oracle(number).ranksLeft())
                        .as("what is left of job %d when %s starts", number, rank)
                        .isEmpty();
            }
        }
    }

    SimulatedTerminal terminal() {
        return terminal;
    }

    SubmittedJob submitted() {
        return submitted;
    }

    /** The latest that a daemon has had. */
    Optional<Launch> launch() {
        return Optional.ofNullable(launchesByNumber.lastEntry()).map(Map.Entry::getValue);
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

    void onLaunched(Launch order, HostSpec host) {
        launchesByNumber.put(order.job(), order);
        hostsByNumber.computeIfAbsent(order.job(), first -> new ArrayList<>()).add(host);
    }

    /** What the daemons of the latest attempt were told, as far as they have heard of it. */
    List<HostSpec> hosts() {
        return hostsByNumber.lastEntry().getValue();
    }

    boolean hasReachedAllHosts() {
        return launch().filter(launch -> hosts().size() == launch.members().size())
                .isPresent();
    }

    String hostOf(int rank) {
        return hosts().stream()
                .filter(host -> host.ranks().contains(rank))
                .findFirst()
                .orElseThrow()
                .name();
    }

    void onEnded(List<Cause> ended) {
        assertThat(causes).as("an earlier end").isNull();
        causes = ended;
    }

    /** When nothing more can happen. */
    void check() {
        terminal.attempts().forEach(Oracle::checkNoRankIsLeft);
        if ((causes != null && causes.isEmpty()) || terminal.spawnedStatus().orElse(1) == 0) {
            oracle().checkNothingIsOwed();
            oracle().checkAllOutputWasShown();
        }
    }
}
