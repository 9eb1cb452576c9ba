package mpi.internal.connect;

import jrun.api.Job;
import org.jspecify.annotations.Nullable;

/** The roster of a jrun job. */
public final class JobRoster implements Roster {
    private static final String CARD_KEY = "mpi.card";

    private final Job job = Job.join();
    private final String host = job.host(job.rank());

    /** Joins this process's job. */
    public JobRoster() {}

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
    public boolean hasLeft(int rank) {
        return job.hasLeft(rank);
    }

    @Override
    public void abort(int status, String reason) {
        job.abort(status, reason);
    }

    @Override
    public void close() {
        job.close();
    }
}
