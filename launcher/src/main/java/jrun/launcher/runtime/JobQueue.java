package jrun.launcher.runtime;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jrun.launcher.plan.Placement;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.runtime.job.CauseText;
import jrun.launcher.runtime.job.RunningJobs;
import jrun.protocol.spec.JobSpec;

/**
 * Gives jobs their slots, first come, first served, so that small ones cannot starve a large one. The job at the head
 * runs as it would on the empty cluster if those slots and cores are free, and otherwise on the best that are.
 */
final class JobQueue {
    private final Ledger ledger;
    private final RunningJobs running;
    private final Map<SubmittedJob, Search> waiting = new LinkedHashMap<>();

    /** Where else a job could run, as of one version of the ledger. */
    private record Search(long version, Optional<Placement> found) {}

    JobQueue(Ledger ledger, RunningJobs running) {
        this.ledger = ledger;
        this.running = running;
    }

    Ledger ledger() {
        return ledger;
    }

    void add(SubmittedJob job) {
        waiting.put(job, new Search(-1, Optional.empty()));
        job.plan(ledger.whole(), job::fail);
    }

    void remove(SubmittedJob job) {
        waiting.remove(job);
        ledger.giveBack(job);
    }

    /** Starts every job whose turn it is. A job that steps aside keeps its place. */
    void advance() {
        for (SubmittedJob job : List.copyOf(waiting.keySet())) {
            if (!job.stepsAside() && (job.isBusy() || !tryStart(job))) {
                return;
            }
        }
    }

    private boolean tryStart(SubmittedJob job) {
        Placement preferred = job.placement().orElseThrow();
        if (!ledger.hasHostsOf(preferred.spec())) {
            job.plan(ledger.whole(), refusal -> job.fail(afterLoss(refusal)));
            return false;
        }
        Optional<Placement> chosen = choose(job, preferred);
        if (chosen.isEmpty()) {
            return false;
        } else if (chosen.get().format().awaitsFiles()) {
            // Before the slots are taken, so that a job that hangs on its files holds none.
            job.makeFiles(chosen.get().format());
            return false;
        }
        waiting.remove(job);
        JobSpec spec = chosen.get().spec();
        job.launch(chosen.get(), running, ledger.daemonsOf(spec), ledger.take(job, spec));
        return true;
    }

    /** Empty if the job has to wait, for slots or for a search that this begins. */
    private Optional<Placement> choose(SubmittedJob job, Placement preferred) {
        int sharing =
                ledger.hasRoomFor(preferred.spec(), true) ? ledger.sharingRanks(preferred.spec()) : Integer.MAX_VALUE;
        if (sharing == 0) {
            return Optional.of(preferred);
        }
        Search search = Objects.requireNonNull(waiting.get(job));
        Optional<Placement> other = search.found.filter(found -> ledger.hasRoomFor(found.spec(), false));
        long version = ledger.version();
        if (other.isPresent() && ledger.sharingRanks(other.get().spec()) == 0) {
            return other;
        } else if (search.version != version) {
            Offers offers = ledger.offersFor(preferred.spec());
            if (offers.mayHold(preferred.size())) {
                job.search(offers, found -> waiting.put(job, new Search(version, found)));
                return Optional.empty();
            }
        }
        return other.filter(found -> ledger.sharingRanks(found.spec()) < sharing)
                .or(() -> Optional.of(preferred).filter(any -> sharing < Integer.MAX_VALUE));
    }

    private static Cause afterLoss(Cause refusal) {
        return Cause.failure("the pool lost a host while this job waited; "
                + CauseText.of(List.of(refusal)).get(0));
    }
}
