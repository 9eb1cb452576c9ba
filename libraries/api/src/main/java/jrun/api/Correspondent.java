package jrun.api;

import jrun.api.wire.Wire;

/**
 * A rank of any job. Its hash is spelt out, because a record's own takes 50 ms to link.
 *
 * @param rank may be {@link Job#ANY_SOURCE}
 */
record Correspondent(int job, int rank) {
    /** The pattern that matches every rank of its job. */
    Correspondent any() {
        return new Correspondent(job, Job.ANY_SOURCE);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Correspondent peer && peer.job == job && peer.rank == rank;
    }

    @Override
    public int hashCode() {
        return 65_599 * job + rank;
    }

    @Override
    public String toString() {
        return (rank == Job.ANY_SOURCE ? "any rank" : "rank " + rank) + (job == Wire.OWN_JOB ? "" : " of another job");
    }
}
