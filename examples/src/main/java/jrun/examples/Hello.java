package jrun.examples;

import jrun.api.Job;

/** Each rank says where it is. */
final class Hello {
    private Hello() {}

    static void run() {
        try (Job job = Job.join()) {
            System.out.println("hello from rank " + job.rank() + " of " + job.size() + " on " + job.host(job.rank()));
        }
    }
}
