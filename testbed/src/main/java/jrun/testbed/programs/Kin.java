package jrun.testbed.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Optional;
import jrun.api.Job;
import jrun.api.JobException;
import jrun.api.OtherJob;

/** Spawns itself, with the first argument as the children's. A child plays the part that this names. */
public final class Kin {
    private static final int TAG = 1;

    private Kin() {}

    public static void main(String[] args) throws InterruptedException {
        try (Job job = Job.join()) {
            Optional<OtherJob> parent = job.parent();
            if (parent.isPresent()) {
                beChild(job, parent.get(), args[0]);
            } else if (args[0].equals("server")) {
                job.publish("server", job.id().getBytes(UTF_8));
                OtherJob client = job.connect(
                        text(job.lookup("client", Duration.ofMinutes(1)).orElseThrow()));
                client.send(0, TAG, "hello".getBytes(UTF_8));
                System.out.println("the client ended with " + client.waitFor());
            } else if (args[0].equals("client")) {
                OtherJob server = job.connect(
                        text(job.lookup("server", Duration.ofMinutes(1)).orElseThrow()));
                job.publish("client", job.id().getBytes(UTF_8));
                System.out.println(
                        "the server says " + text(server.receive(0, TAG).payload()));
            } else if (job.rank() == 0) {
                beParent(job, args[0]);
            }
        }
    }

    private static void beParent(Job job, String part) {
        try {
            job.spawn(1, "./missing");
        } catch (JobException e) {
            System.out.println("refused: " + String.valueOf(e.getMessage()).contains("missing"));
        }
        job.publish("factor", new byte[] {3});
        OtherJob children = job.spawn(2, "programs.jar", "Kin", part);
        if (part.equals("fail-apart")) {
            children.disconnect();
        }
        for (int rank = 0; rank < children.size(); rank++) {
            children.send(rank, TAG, new byte[1 << 20]);
        }
        try {
            while (true) {
                Job.Envelope answer = children.receive(Job.ANY_SOURCE, TAG);
                System.out.println("child " + answer.source() + " has " + answer.payload().length);
            }
        } catch (JobException allHaveLeft) {
            System.out.println("the children ended with " + children.waitFor());
        }
    }

    private static void beChild(Job job, OtherJob parent, String part) throws InterruptedException {
        int length = parent.receive(0, TAG).payload().length;
        job.fence();
        if (part.equals("work")) {
            parent.send(0, TAG, new byte[job.lookup("factor", Duration.ZERO).orElseThrow()[0] * length + job.rank()]);
        } else if (part.startsWith("fail") && job.rank() == 1) {
            System.exit(5);
        } else {
            System.out.println("ready");
            Thread.sleep(Long.MAX_VALUE);
        }
    }

    private static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }
}
