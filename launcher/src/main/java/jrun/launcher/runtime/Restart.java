package jrun.launcher.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import jrun.launcher.plan.Placement;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.runtime.job.CauseText;
import jrun.launcher.text.Folding;
import jrun.os.ExitStatus;
import jrun.protocol.RankExit;

/** A job between two attempts: how the last one failed, and what is left of it. */
public final class Restart {
    private final int count;
    private final List<Cause> causes;
    private final Placement failed;
    private final Map<Integer, String> hostsToVacate = new TreeMap<>();

    /** Each attempt has credit of its own, so without this wait a stalled reader would cost ever more memory. */
    private boolean outputWritten;

    private boolean announced;
    private boolean awaitsReplacement;
    private boolean gaveUpOnReplacement;

    /** Hears of each restart, once it is known that the job fits on the hosts that are left. */
    public interface Listener {
        void onRestart(Restart restart, Placement next);
    }

    Restart(int count, List<Cause> causes, Placement failed) {
        this.count = count;
        this.causes = causes;
        this.failed = failed;
    }

    /** Whether an attempt that ended like this is worth another. */
    static boolean mayFollow(List<Cause> causes) {
        return !causes.isEmpty() && causes.stream().noneMatch(Restart::isFinal);
    }

    private static boolean isFinal(Cause cause) {
        if (cause instanceof Cause.Told told) {
            return isFinal(told.cause());
        } else if (cause instanceof Cause.InFamily member) {
            return member.causes().stream().anyMatch(Restart::isFinal);
        } else if (cause instanceof Cause.RankFailed rank) {
            return rank.exit().manner() == RankExit.Manner.COULD_NOT_START;
        } else if (cause instanceof Cause.Problem problem) {
            return problem.status() == ExitStatus.BAD_INPUT;
        }
        return cause instanceof Cause.Interrupted || cause instanceof Cause.TimeLimit;
    }

    /** 1 for a job's first restart. */
    public int count() {
        return count;
    }

    public List<Cause> causes() {
        return causes;
    }

    public Placement failed() {
        return failed;
    }

    void announceOnce(Listener listener, Placement next) {
        if (!announced) {
            announced = true;
            listener.onRestart(this, next);
        }
    }

    void awaitVacated(int daemon, String host) {
        hostsToVacate.put(daemon, host);
    }

    void onVacated(int daemon) {
        hostsToVacate.remove(daemon);
    }

    void onOutputWritten() {
        outputWritten = true;
    }

    boolean awaitsHosts() {
        return !hostsToVacate.isEmpty();
    }

    boolean awaitsReplacement() {
        return awaitsReplacement;
    }

    void setAwaitingReplacement(boolean now) {
        awaitsReplacement = now;
    }

    boolean hasGivenUpOnReplacement() {
        return gaveUpOnReplacement;
    }

    void giveUpOnReplacement() {
        gaveUpOnReplacement = true;
    }

    /** It has no deadline, unlike the wait for hosts. */
    boolean awaitsOnlyTheReader() {
        return !awaitsHosts() && !outputWritten;
    }

    /** What holds up the next attempt, if anything of the last one does. */
    Optional<String> awaited() {
        if (awaitsHosts()) {
            return Optional.of(
                    "the earlier ranks on " + Folding.hosts(List.copyOf(hostsToVacate.values())) + " to end");
        } else if (awaitsReplacement) {
            return Optional.of("a host to come in the place of the lost one");
        }
        return outputWritten ? Optional.empty() : Optional.of("the reader of the output");
    }

    /** The job's causes, if this one ends it now. */
    List<Cause> cutShortBy(Cause cause) {
        List<Cause> all = new ArrayList<>(List.of(cause));
        all.addAll(causesForReport());
        return all;
    }

    /** The job's causes, if no other attempt can be made. The status stays that of the last one. */
    List<Cause> refusedFor(Cause refusal) {
        List<Cause> all = new ArrayList<>(causesForReport());
        all.add(Cause.failure(
                "cannot restart the job: " + CauseText.of(List.of(refusal)).get(0)));
        return all;
    }

    private List<Cause> causesForReport() {
        return announced ? causes.stream().<Cause>map(Cause.Told::new).toList() : causes;
    }
}
