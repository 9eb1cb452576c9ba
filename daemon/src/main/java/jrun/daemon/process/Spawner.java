package jrun.daemon.process;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import jrun.daemon.command.RankCommand;
import jrun.daemon.job.Ranks;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.os.Threads;
import jrun.protocol.JobChannel;
import jrun.protocol.RankExit;
import jrun.protocol.spec.JobSpec;
import jrun.rml.EventLoop;

/** Turns a command into a running rank. */
final class Spawner {
    private static final int PIPE_BYTES = 64 << 10;

    /** So many pieces of each rank's output fit in the node's window. */
    private static final int PIECES_IN_FLIGHT = 5;

    private final EventLoop loop;
    private final int pieceBytes;
    private final Warden warden;
    private final Ranks.Events events;
    private final JobSpec.Streams streams;
    private final Trampoline trampoline;
    private final OomWatch oomWatch = new OomWatch();

    Spawner(JobChannel channel, Trampoline trampoline, Warden warden, Ranks.Events events) {
        this.loop = channel.loop();
        this.pieceBytes = Math.max(PIPE_BYTES, channel.launch().window() / PIECES_IN_FLIGHT / channel.ranks().length);
        this.warden = warden;
        this.events = events;
        this.streams = channel.launch().spec().streams();
        this.trampoline = trampoline;
    }

    /** Either throws, leaving nothing behind, or has the rank's start and end reported on the loop. */
    void spawn(int rank, RankCommand command) throws IOException {
        Process starting = trampoline.start();
        try {
            // This is written while bash starts.
            byte[] script =
                    trampoline.script(command, streams.readsStdin(rank) ? "" : "</dev/null", warden.envResetsSignals());
            run(rank, trampoline.awaitGreeting(starting), script);
        } catch (IOException | OutOfMemoryError e) {
            starting.destroyForcibly();
            throw e;
        }
    }

    private void run(int rank, Process process, byte[] script) throws IOException {
        List<PipeOutlet> outlets = new ArrayList<>();
        try {
            takeOverOutput(process, outlets);
            warden.onStarted(process.pid());
            OutputStream stdin = process.getOutputStream();
            stdin.write(script);
            stdin.flush();
            if (!streams.readsStdin(rank)) {
                stdin.close();
            }
            Ranks.Inlet inlet = new PipeInlet(stdin, loop);
            // Not Process.onExit: its thread pool may start a thread per exit, just when there are none to be had.
            // This comes before the report, since a rank that nobody waits for would never be seen to end.
            CountDownLatch reported = new CountDownLatch(1);
            Threads.start("wait for rank " + rank, () -> awaitExit(rank, process, reported));
            loop.execute(() -> events.onStarted(rank, process.pid(), outlets.get(0), outlets.get(1), inlet));
            reported.countDown();
        } catch (IOException | OutOfMemoryError e) {
            outlets.forEach(PipeOutlet::close);
            process.destroyForcibly();
            throw e;
        }
    }

    private void takeOverOutput(Process process, List<PipeOutlet> outlets) throws IOException {
        try {
            outlets.add(new PipeOutlet(process.pid(), 1, pieceBytes, loop));
            outlets.add(new PipeOutlet(process.pid(), 2, pieceBytes, loop));
        } finally {
            process.getInputStream().close();
            process.getErrorStream().close();
        }
    }

    private void awaitExit(int rank, Process process, CountDownLatch startReported) {
        int status;
        try {
            startReported.await();
            status = process.waitFor();
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        }
        warden.onEnded(process.pid());
        RankExit exit = status == ExitStatus.of(Signal.KILL) && oomWatch.claimVictim()
                ? new RankExit(rank, RankExit.Manner.OUT_OF_MEMORY, status, "")
                : RankExit.exited(rank, status);
        loop.execute(() -> events.onEnded(exit));
    }
}
