package jrun.launcher.runtime;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.launcher.console.Terminal;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.runtime.job.CauseText;

/** What has gone wrong in a family's jobs, in the order in which they failed. */
final class FamilyCauses {
    private final Map<Integer, List<Cause>> byJob = new LinkedHashMap<>();

    /** Those that concern the family as a whole, and so name no job. */
    private final Set<Cause> imposed = new LinkedHashSet<>();

    private boolean afterSlurmsTerm;

    /** Keeps the job's place in the order, for when it has ended. */
    void onFailure(int job) {
        byJob.putIfAbsent(job, List.of());
    }

    void onImposed(Cause cause) {
        imposed.add(cause);
    }

    /** @param named whether the family has other jobs, so that messages must say which this is */
    void onEnded(int job, List<Cause> causes, boolean named) {
        List<Cause> own = new ArrayList<>(causes);
        own.removeIf(cause ->
                cause instanceof Cause.WithAnother other && other.text().isEmpty());
        if (!named) {
            byJob.put(job, own);
            return;
        }
        afterSlurmsTerm |= own.removeIf(Cause.AfterSlurmsTerm.class::isInstance);
        List<Cause> all = new ArrayList<>(own.stream().filter(imposed::contains).toList());
        boolean imposedFirst = !own.isEmpty() && imposed.contains(own.get(0));
        own.removeAll(imposed);
        if (!own.isEmpty()) {
            all.add(imposedFirst ? all.size() : 0, new Cause.InFamily(job, List.copyOf(own)));
        }
        if (all.isEmpty()) {
            byJob.remove(job);
        } else {
            byJob.put(job, all);
        }
    }

    /**
     * For a job whose family goes on, perhaps for hours. Only the first such is kept, for the exit status.
     *
     * @param survived whether its failure is no more the family's than a death that ULFM survives is a job's
     */
    void tellNow(int job, Terminal terminal, boolean survived) {
        List<Cause> untold = byJob.getOrDefault(job, List.of());
        CauseText.of(untold).forEach(terminal::say);
        if (!survived && !untold.isEmpty() && byJob.keySet().iterator().next() == job) {
            byJob.put(job, untold.stream().<Cause>map(Cause.Told::new).toList());
        } else {
            byJob.remove(job);
        }
    }

    List<Cause> all() {
        List<Cause> all = new ArrayList<>();
        byJob.values()
                .forEach(causes -> causes.forEach(cause -> {
                    if (!imposed.contains(cause) || !all.contains(cause)) {
                        all.add(cause);
                    }
                }));
        if (afterSlurmsTerm && !all.isEmpty()) {
            all.add(new Cause.AfterSlurmsTerm());
        }
        return all;
    }
}
