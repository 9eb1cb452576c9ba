package jrun.testbed.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import jrun.api.Job;

/**
 * Uses every way that ranks have to talk, checks what arrives, and prints where each rank believes it is. Given the
 * name of a file, a job that has not been restarted goes on until that exists.
 */
public final class Exchange {
    private static final int NUMBERED = 1;
    private static final int LARGE = 2;
    private static final int NEVER_SENT = 3;
    private static final int MESSAGES = 200;

    private Exchange() {}

    public static void main(String[] args) {
        try (Job job = Job.join()) {
            do {
                shareValues(job);
                sendToAll(job);
                receiveFromAll(job);
                check(
                        job.receive(Job.ANY_SOURCE, NEVER_SENT, Duration.ofMillis(10))
                                .isEmpty(),
                        "a message never sent");
                job.fence();
            } while (args.length > 0 && agreeToGoOn(job, Path.of(args[0])));
            System.out.println(job.rank() + "/" + job.size() + " is " + job.localRank() + "/" + job.localSize() + " on "
                    + job.host(job.rank()));
        }
    }

    private static boolean agreeToGoOn(Job job, Path enough) {
        boolean goOn = "0".equals(System.getenv("JRUN_RESTART_COUNT")) && !Files.exists(enough);
        job.put("go on", new byte[goOn ? 1 : 0]);
        job.fence();
        return job.get(0, "go on").orElseThrow().length > 0;
    }

    private static void shareValues(Job job) {
        for (int round = 0; round < 3; round++) {
            job.put("key" + round, (job.rank() + ":" + round).getBytes(UTF_8));
            job.fence();
            for (int peer = 0; peer < job.size(); peer++) {
                String value = new String(job.get(peer, "key" + round).orElseThrow(), UTF_8);
                check(value.equals(peer + ":" + round), "the value " + value + " from " + peer);
                check(job.get(peer, "never put").isEmpty(), "a value never put");
            }
        }
    }

    private static void sendToAll(Job job) {
        for (int peer = 0; peer < job.size(); peer++) {
            for (int i = 0; i < MESSAGES; i++) {
                job.send(peer, NUMBERED, ByteBuffer.allocate(4).putInt(i).array());
            }
            job.send(peer, LARGE, largePayload(job.rank()));
        }
    }

    /** The large messages were sent last and are taken first, so the numbered ones have to be kept meanwhile. */
    private static void receiveFromAll(Job job) {
        for (int peer = 0; peer < job.size(); peer++) {
            check(Arrays.equals(job.receive(peer, LARGE).payload(), largePayload(peer)), "damage from " + peer);
        }
        int[] next = new int[job.size()];
        for (int i = 0; i < MESSAGES * job.size(); i++) {
            Job.Envelope envelope = job.receive(Job.ANY_SOURCE, NUMBERED);
            int number = ByteBuffer.wrap(envelope.payload()).getInt();
            check(number == next[envelope.source()]++, "message " + number + " out of order");
        }
    }

    private static byte[] largePayload(int sender) {
        byte[] payload = new byte[300_000];
        new Random(sender).nextBytes(payload);
        return payload;
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException("got " + otherwise);
        }
    }
}
