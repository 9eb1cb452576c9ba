package mpi.internal.connect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.BitSet;
import java.util.Objects;
import jrun.api.Job;
import jrun.api.internal.MpiState;
import jrun.net.Secret;
import org.jspecify.annotations.Nullable;

/** The registry of a jrun job. */
public final class JobRegistry implements PeerRegistry {
    private static final String CONTACT_KEY = "mpi.card";

    private final Job job = Job.join();
    private final MpiState state = Objects.requireNonNull(MpiState.OF_THIS_PROCESS.get());
    private final String host = job.host(job.rank());

    /** Joins this process's job. */
    public JobRegistry() {
        state.announce(/* hasFinalized= */ false);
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
    public byte @Nullable [] contactOf(int rank) {
        return job.get(rank, CONTACT_KEY).orElse(null);
    }

    @Override
    public Secret secret() {
        // This rank's daemon answers it; no rank has put it.
        byte[] hex = job.get(job.rank(), "jrun.mpi.secret")
                .orElseThrow(
                        () -> new IllegalStateException("this package mpi is newer than the jrun that started it"));
        return Secret.fromHex(new String(hex, US_ASCII));
    }

    @Override
    public boolean hasFinalized(int rank) {
        return state.hasFinalized(rank);
    }

    @Override
    public BitSet failedRanks() {
        return state.failedRanks();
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
}
