package jrun.testbed.programs;

import jrun.api.Job;

/** Waits for a message that never comes, with a shutdown hook that prints. */
public final class Hooked {
    private Hooked() {}

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
        try (Job job = Job.join()) {
            job.fence();
            System.out.println("ready");
            job.receive(job.rank(), 0);
        }
    }
}
