package jrun.launcher.runtime;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import jrun.launcher.plan.Placement;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.runtime.job.CauseText;

/**
 * Gives jobs their slots, first come, first served, so that small ones cannot starve a large one. The job at the head
 * runs as it would on the empty cluster if those slots and cores are free, and otherwise on the best that are.
 */
final class JobQueue {
    private final Ledger ledger;

    /** Not {@code Comparator.comparing}, whose lambdas no class-data archive can hold. */
    private final Map<SubmittedJob, Search> waiting = new TreeMap<>((a, b) -> Long.compare(a.arrival(), b.arrival()));

    /** Where else a job could run, as of one version of the ledger. */
    private record Search(long version, Optional<Placement> found) {}

    JobQueue(Ledger ledger) {
        this.ledger = ledger;
    }

    Ledger ledger() {
        return ledger;
    }

    void add(SubmittedJob job) {
        waiting.put(job, new Search(-1, Optional.empty()));
        job.plan(ledger.whole(), job::refuse);
    }

    void remove(SubmittedJob job) {
        waiting.remove(job);
        ledger.giveBack(job);
    }

    /**
     * Starts every job whose turn it is. A job that steps aside keeps its place. One that waits for the end of its last
     * attempt keeps that attempt's slots too, since those who pass it might never give them back.
     */
    void advance() {
        List<SubmittedJob> jobs = List.copyOf(waiting.keySet());
        for (SubmittedJob job : jobs) {
            if (job.isRestarting() && !job.awaitsLastAttempt()) {
                ledger.giveBack(job);
            } else if (job.isRestarting() && !job.isBusy() && !job.awaitsReplacement()) {
                // If it no longer fits, there is nothing to wait for.
                planAgainAfterLoss(job);
            }
        }
        for (SubmittedJob job : jobs) {
            if (!job.stepsAside()
                    && (job.isBusy() || job.awaitsLastAttempt() || planAgainAfterLoss(job) || !tryStart(job))) {
                return;
            }
        }
    }

    /** Returns false if the job has lost none of its hosts. */
    private boolean planAgainAfterLoss(SubmittedJob job) {
        if (ledger.hasHosts(job.placement().orElseThrow().spec().hosts())) {
            return false;
        }
        job.plan(ledger.whole(), refusal -> job.refuse(job.isRestarting() ? refusal : afterLoss(refusal)));
        return true;
    }

    private boolean tryStart(SubmittedJob job) {
        Optional<Placement> chosen = choose(job, job.placement().orElseThrow());
        if (chosen.isEmpty()) {
            return false;
        } else if (chosen.get().format().awaitsFiles()) {
            // Before the slots are taken, so that a job that hangs on its files holds none.
            job.makeFiles(chosen.get().format());
            return false;
        }
        waiting.remove(job);
        job.launch(chosen.get());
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
