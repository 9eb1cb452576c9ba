package jrun.testbed.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import jrun.api.Job;
import jrun.api.JobException;

/** All ranks meet at a fence, but the last one first does something odd: it may abort, leave or dawdle. */
public final class Odd {
    private Odd() {}

    public static void main(String[] args) throws InterruptedException {
        try (Job job = Job.join()) {
            job.fence();
            if (job.rank() == job.size() - 1) {
                switch (args[0]) {
                    case "abort" -> {
                        System.out.println("last words");
                        job.abort(42, "the matrix is singular");
                    }
                    case "leave" -> {
                        return;
                    }
                    case "dawdle" -> {
                        System.out.println("dawdling");
                        awaitFile(Path.of("go"));
                    }
                    default -> throw new IllegalArgumentException(args[0]);
                }
            }
            job.fence();
            System.out.println("through");
        } catch (JobException e) {
            System.out.println("JobException: " + e.getMessage());
        }
    }

    private static void awaitFile(Path file) throws InterruptedException {
        while (!Files.exists(file)) {
            Thread.sleep(20);
        }
    }
}
