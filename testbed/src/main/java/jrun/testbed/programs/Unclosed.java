package jrun.testbed.programs;

import jrun.api.Job;

/** Returns from main without closing its job. */
public final class Unclosed {
    private Unclosed() {}

    public static void main(String[] args) {
        Job job = Job.join();
        job.fence();
        System.out.println("rank " + job.rank() + " of " + job.size());
    }
}
