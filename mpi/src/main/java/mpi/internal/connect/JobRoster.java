package mpi.internal.connect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.BitSet;
import jrun.api.Job;
import jrun.api.internal.MpiStanding;
import jrun.net.Secret;
import org.jspecify.annotations.Nullable;

/** The roster of a jrun job. */
public final class JobRoster implements Roster {
    private static final String CARD_KEY = "mpi.card";

    private final Job job = Job.join();
    private final MpiStanding standing = MpiStanding.of(job);
    private final String host = job.host(job.rank());

    /** Joins this process's job. */
    public JobRoster() {
        standing.announceInit();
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
    public void exchange(byte[] card) {
        job.put(CARD_KEY, card);
        job.fence();
    }

    @Override
    public byte @Nullable [] cardOf(int rank) {
        return job.get(rank, CARD_KEY).orElse(null);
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
        return standing.hasFinalized(rank);
    }

    @Override
    public BitSet deserters() {
        return standing.deserters();
    }

    @Override
    public void abort(int status, String reason) {
        job.abort(status, reason);
    }

    @Override
    public void close() {
        standing.announceFinalize();
        job.close();
    }
}
