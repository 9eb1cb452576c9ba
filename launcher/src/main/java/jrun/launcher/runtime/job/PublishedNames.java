package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import jrun.launcher.text.Folding;
import jrun.launcher.text.Text;
import jrun.protocol.JobOutline;
import jrun.protocol.Reply;
import jrun.protocol.Reply.Reason;
import jrun.protocol.Request;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** The names that ranks have published, in one store for the whole cluster, and the look-ups that wait for them. */
final class PublishedNames {
    /** For one job's names, each counted with a little for its upkeep. */
    private static final long MAX_BYTES = 16 << 20;

    private static final int OVERHEAD_BYTES = 256;

    private final EventLoop loop;
    private final Map<String, List<Entry>> entries = new HashMap<>();
    private final Map<Integer, Holdings> holdings = new HashMap<>();

    /** In the order of asking. Each daemon bounds its ranks' open requests. */
    private final Set<Waiting> waiting = new LinkedHashSet<>();

    /** Who asks, and where the reply goes. */
    record Asker(JobOutline job, Duration stallNotice, int rank, Consumer<Reply> reply, Consumer<String> say) {
        boolean is(int otherJob, IntPredicate ranks) {
            return job.job() == otherJob && ranks.test(rank);
        }
    }

    private static final class Entry {
        final Asker owner;
        final Request.Publish name;

        Entry(Asker owner, Request.Publish name) {
            this.owner = owner;
            this.name = name;
        }

        long cost() {
            return (long) OVERHEAD_BYTES + name.name().length() + name.value().bytes().length;
        }

        boolean isVisibleTo(Asker asker) {
            return !name.jobOnly() || owner.job.job() == asker.job.job();
        }
    }

    private static final class Holdings {
        final Set<Entry> entries = new LinkedHashSet<>();
        long bytes;
    }

    private static final class Waiting {
        final Asker asker;
        final String name;
        final List<Timer> timers = new ArrayList<>();

        Waiting(Asker asker, String name) {
            this.asker = asker;
            this.name = name;
        }
    }

    PublishedNames(EventLoop loop) {
        this.loop = loop;
    }

    void publish(Asker asker, Request.Publish name) {
        Entry entry = new Entry(asker, name);
        Holdings held = holdings.computeIfAbsent(asker.job.job(), job -> new Holdings());
        if (!name.once() && visible(asker, name.name()).anyMatch(other -> other.name.jobOnly() == name.jobOnly())) {
            asker.reply.accept(new Reply.Refused(Reason.DUPLICATE, Text.quote(name.name()) + " is published already"));
        } else if (held.bytes + entry.cost() > MAX_BYTES) {
            asker.reply.accept(new Reply.Refused(
                    Reason.OVER_LIMIT,
                    "the job's names would take more than " + (MAX_BYTES >> 20) + " MiB, which is the limit"));
        } else {
            entries.computeIfAbsent(name.name(), key -> new ArrayList<>()).add(entry);
            held.entries.add(entry);
            held.bytes += entry.cost();
            asker.reply.accept(new Reply.Done());
            forget(each -> each.name.equals(name.name()) && answer(each.asker, each.name));
        }
    }

    void lookUp(Asker asker, Request.Lookup lookup) {
        if (answer(asker, lookup.name())) {
            return;
        } else if (lookup.patience().isZero()) {
            asker.reply.accept(
                    new Reply.Refused(Reason.NOT_FOUND, "nobody has published " + Text.quote(lookup.name())));
            return;
        }
        Waiting wait = new Waiting(asker, lookup.name());
        waiting.add(wait);
        wait.timers.add(loop.schedule(lookup.patience(), () -> {
            forget(wait::equals);
            asker.reply.accept(new Reply.Refused(
                    Reason.TIMED_OUT, "it has waited " + Folding.duration(lookup.patience()) + " " + lookup.awaited()));
        }));
        Duration notice = asker.stallNotice;
        wait.timers.add(loop.schedule(
                notice,
                () -> asker.say.accept("rank " + asker.rank + " on " + asker.job.hostOf(asker.rank) + " has waited "
                        + Folding.duration(notice) + " " + lookup.awaited())));
    }

    /** MPI lets any rank of a job take back what another has published. */
    void unpublish(Asker asker, Optional<String> name) {
        Predicate<Entry> meant = entry -> name.map(entry.name.name()::equals).orElse(entry.owner.rank == asker.rank);
        boolean any = removeOf(asker.job.job(), meant);
        asker.reply.accept(
                any || name.isEmpty()
                        ? new Reply.Done()
                        : new Reply.Refused(Reason.NOT_FOUND, "this job has not published " + Text.quote(name.get())));
    }

    void onDeparted(int job, IntPredicate ranks) {
        removeOf(job, entry -> entry.owner.is(job, ranks));
        forget(wait -> wait.asker.is(job, ranks));
    }

    void onEnded(int job) {
        onDeparted(job, rank -> true);
        holdings.remove(job);
    }

    private Stream<Entry> visible(Asker asker, String name) {
        return entries.getOrDefault(name, List.of()).stream().filter(entry -> entry.isVisibleTo(asker));
    }

    /** Returns false if there is no such name. A job's own hides one that is for all. */
    private boolean answer(Asker asker, String name) {
        Optional<Entry> found = visible(asker, name).min(Comparator.comparing(entry -> !entry.name.jobOnly()));
        found.ifPresent(entry -> {
            if (entry.name.once()) {
                remove(entry);
            }
            asker.reply.accept(new Reply.Found(entry.name.value(), entry.owner.job.uniqueId(), entry.owner.rank));
        });
        return found.isPresent();
    }

    private boolean removeOf(int job, Predicate<Entry> which) {
        Holdings held = holdings.get(job);
        List<Entry> doomed =
                held == null ? List.of() : held.entries.stream().filter(which).toList();
        doomed.forEach(this::remove);
        return !doomed.isEmpty();
    }

    private void remove(Entry entry) {
        Holdings held = Objects.requireNonNull(holdings.get(entry.owner.job.job()));
        held.entries.remove(entry);
        held.bytes -= entry.cost();
        List<Entry> namesakes = Objects.requireNonNull(entries.get(entry.name.name()));
        namesakes.remove(entry);
        if (namesakes.isEmpty()) {
            entries.remove(entry.name.name());
        }
    }

    private void forget(Predicate<Waiting> which) {
        for (Iterator<Waiting> all = waiting.iterator(); all.hasNext(); ) {
            Waiting wait = all.next();
            if (which.test(wait)) {
                wait.timers.forEach(Timer::cancel);
                all.remove();
            }
        }
    }
}
