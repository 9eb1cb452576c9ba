package jrun.examples;

import java.nio.ByteBuffer;
import jrun.api.Job;

/** Integrates 4 / (1 + x * x) from 0 to 1. Each rank takes every Nth strip, and sends its area to rank 0. */
final class Pi {
    private static final int STRIPS = 10_000_000;
    private static final int AREA_TAG = 0;

    private Pi() {}

    static void run() {
        try (Job job = Job.join()) {
            double area = 0;
            for (int strip = job.rank(); strip < STRIPS; strip += job.size()) {
                double x = (strip + 0.5) / STRIPS;
                area += 4 / (1 + x * x);
            }
            job.send(
                    0,
                    AREA_TAG,
                    ByteBuffer.allocate(Double.BYTES).putDouble(area / STRIPS).array());

            if (job.rank() == 0) {
                double pi = 0;
                for (int rank = 0; rank < job.size(); rank++) {
                    pi += ByteBuffer.wrap(job.receive(rank, AREA_TAG).payload()).getDouble();
                }
                System.out.println("pi is about " + pi);
            }
        }
    }
}
