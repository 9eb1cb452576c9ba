package mpi.internal.connect;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BooleanSupplier;
import jrun.api.Job;
import jrun.api.JobException;
import jrun.api.internal.MpiState;
import jrun.net.Secret;
import org.jspecify.annotations.Nullable;

/** The registry of a jrun job. */
public final class JobRegistry implements PeerRegistry {
    private static final String CONTACT_KEY = "mpi.card";

    /** With a process's number, the name under which it publishes its card for other jobs. */
    private static final String CARD_NAME = "jrun.mpi.process.";

    private final Job job = Job.join();
    private final MpiState state = Objects.requireNonNull(MpiState.OF_THIS_PROCESS.get());
    private final String host = job.host(job.rank());

    private final int first;

    /** The other jobs that this rank has heard of, by their first process numbers. */
    private final NavigableMap<Integer, Other> others = new ConcurrentSkipListMap<>();

    /** Empty for a process that had left before this one asked. */
    private final Map<Integer, Optional<byte[]>> contactsOfOthers = new ConcurrentHashMap<>();

    private record Other(int first, int size, String id, MpiState.Watch watch) {}

    /** Joins this process's job. */
    public JobRegistry(Map<String, String> environment) {
        first = Integer.parseInt(environment.getOrDefault("JRUN_MPI_FIRST", "0"));
        state.announce(/* hasFinalized= */ false);
    }

    @Override
    public int first() {
        return first;
    }

    @Override
    public String nameOf(int process) {
        if (rankOf(process) >= 0) {
            return "rank " + rankOf(process);
        }
        return jobOf(process).map(other -> "rank " + (process - other.first)).orElse("a rank") + " of another job";
    }

    @Override
    public int rank() {
        return job.rank();
    }

    @Override
    public int size() {
        return job.size();
    }

    @Override
    public int localSize() {
        return job.localSize();
    }

    @Override
    public String host() {
        return host;
    }

    @Override
    public void exchange(byte[] contact) {
        job.put(CONTACT_KEY, contact);
        job.fence();
    }

    @Override
    public void offerToOtherJobs(byte[] contact) {
        String card = first + " " + size() + " " + job.id() + " " + new String(contact, UTF_8);
        job.publish(CARD_NAME + self(), card.getBytes(UTF_8));
    }

    @Override
    public byte @Nullable [] contactOf(int process) {
        int rank = rankOf(process);
        return (rank >= 0 ? job.get(rank, CONTACT_KEY) : contactOfOther(process)).orElse(null);
    }

    @Override
    public Secret secret() {
        // This rank's daemon answers it; no rank has put it.
        byte[] hex = job.get(job.rank(), "jrun.mpi.pool-secret")
                .orElseThrow(() ->
                        new IllegalStateException("only a program that jrun has started can reach another process"));
        return Secret.fromHex(new String(hex, US_ASCII));
    }

    @Override
    public boolean hasFinalized(int process) {
        if (rankOf(process) >= 0) {
            return state.hasFinalized(rankOf(process));
        }
        return jobOf(process)
                .map(other -> other.watch.hasLeft(process - other.first))
                .orElseGet(() -> contactsOfOthers.containsKey(process));
    }

    @Override
    public Set<Integer> failed() {
        Set<Integer> failed = new HashSet<>();
        addTo(failed, first, state.failedRanks());
        for (Other other : others.values()) {
            addTo(failed, other.first, other.watch.failedRanks());
        }
        return failed;
    }

    @Override
    public void connectTo(int[] processes) {
        Set<String> connected = new HashSet<>();
        for (int process : processes) {
            if (rankOf(process) < 0 && jobOf(process).isEmpty()) {
                contactOfOther(process);
            }
            jobOf(process).filter(other -> connected.add(other.id)).ifPresent(other -> other.watch.setConnected(true));
        }
    }

    @Override
    public void disconnectFrom(int[] processes, Set<Integer> kept) {
        Set<String> settled = new HashSet<>();
        kept.forEach(process -> jobOf(process).ifPresent(other -> settled.add(other.id)));
        for (int process : processes) {
            jobOf(process).filter(other -> settled.add(other.id)).ifPresent(other -> other.watch.setConnected(false));
        }
    }

    @Override
    public BooleanSupplier spawn(List<MpiState.Program> programs, String port) {
        return state.spawn(programs, port)::hasEnded;
    }

    @Override
    public void publish(String name, byte[] value, boolean lasting) {
        if (lasting) {
            state.publishForJob(name, value);
        } else {
            job.publish(name, value);
        }
    }

    @Override
    public boolean unpublish(String name) {
        try {
            job.unpublish(name);
            return true;
        } catch (JobException notPublished) {
            return false;
        }
    }

    @Override
    public byte @Nullable [] lookUp(String name) {
        return job.lookup(name, Duration.ZERO).orElse(null);
    }

    @Override
    public void reportWait(String what, int[] awaited, int[] traffic) {
        state.reportWait(what, awaited, traffic);
    }

    @Override
    public void abort(int status, String reason) {
        job.abort(status, reason);
    }

    @Override
    public void close() {
        state.announce(/* hasFinalized= */ true);
        job.close();
    }

    private static void addTo(Set<Integer> processes, int first, BitSet ranks) {
        for (int rank = ranks.nextSetBit(0); rank >= 0; rank = ranks.nextSetBit(rank + 1)) {
            processes.add(first + rank);
        }
    }

    private Optional<Other> jobOf(int process) {
        return Optional.ofNullable(others.floorEntry(process))
                .map(Map.Entry::getValue)
                .filter(other -> process - other.first < other.size);
    }

    private synchronized Optional<byte[]> contactOfOther(int process) {
        if (!contactsOfOthers.containsKey(process)) {
            Optional<String[]> card =
                    job.lookup(CARD_NAME + process, Duration.ZERO).map(bytes -> new String(bytes, UTF_8).split(" ", 4));
            if (card.isPresent() && jobOf(process).isEmpty()) {
                int itsFirst = Integer.parseInt(card.get()[0]);
                String id = card.get()[2];
                others.put(itsFirst, new Other(itsFirst, Integer.parseInt(card.get()[1]), id, state.watch(id)));
            }
            contactsOfOthers.put(process, card.map(parts -> parts[3].getBytes(UTF_8)));
        }
        return Objects.requireNonNull(contactsOfOthers.get(process));
    }
}
