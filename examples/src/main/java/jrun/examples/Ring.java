package jrun.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import jrun.api.Job;

/** Wire-up: the ranks learn each other's addresses through jrun, and then pass a token round over their own sockets. */
final class Ring {
    private Ring() {}

    static void run() throws IOException {
        try (Job job = Job.join();
                TokenPort port = new TokenPort(isOneMachine(job))) {
            job.put("address", port.address().getBytes(UTF_8));
            job.fence();
            byte[] nextAddress =
                    job.get((job.rank() + 1) % job.size(), "address").orElseThrow();

            try (Socket next = TokenPort.connect(new String(nextAddress, UTF_8));
                    Socket previous = port.accept()) {
                DataOutputStream out = new DataOutputStream(next.getOutputStream());
                DataInputStream in = new DataInputStream(previous.getInputStream());
                if (job.rank() == 0) {
                    out.writeInt(1);
                    System.out.println("token went round " + in.readInt() + " ranks");
                } else {
                    out.writeInt(in.readInt() + 1);
                }
            }
        }
    }

    /** Under {@code --launcher fork} the hosts are all this machine, and jrun says so in a variable. */
    private static boolean isOneMachine(Job job) {
        return job.localSize() == job.size() || System.getenv("JRUN_LOOPBACK") != null;
    }
}
