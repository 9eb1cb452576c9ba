package jrun.testbed.programs;

import jrun.api.Job;

/** A deadlock: the last rank waits for a message that never comes, while the others wait for it in a fence. */
public final class Stuck {
    private Stuck() {}

    public static void main(String[] args) {
        try (Job job = Job.join()) {
            if (job.rank() == job.size() - 1) {
                job.receive(0, 7);
            } else {
                job.fence();
            }
        }
    }
}
