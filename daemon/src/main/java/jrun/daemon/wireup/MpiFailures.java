package jrun.daemon.wireup;

import java.time.Duration;
import java.util.BitSet;
import java.util.function.Consumer;
import jrun.os.ExitStatus;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.protocol.RankExit;
import jrun.rml.EventLoop.Timer;

/** Fails a job for what its MPI library did, but holds back what may be a symptom, so the cause comes first. */
public final class MpiFailures {
    /** Long enough for the launcher to have heard of a failure that lies behind a symptom, and acted on it. */
    private static final Duration PRECEDENCE = Duration.ofMillis(1500);

    /** The start that the news of a rank's death gets over that of an abort which it may have caused. */
    private static final Duration HEAD_START = Duration.ofSeconds(1);

    private final JobChannel channel;
    private final BitSet aborting = new BitSet();
    private Timer symptom = Timer.NONE;
    private boolean stopping;

    MpiFailures(JobChannel channel) {
        this.channel = channel;
    }

    /** For an abort that may be no more than a library's answer to the death of a rank on another node. */
    public void abortUnlessPreceded(int rank, int status) {
        aborting.set(rank);
        channel.loop().schedule(HEAD_START, () -> {
            if (!stopping) {
                channel.report(new JobReport.Aborted(channel.job(), rank, status, ""));
            }
        });
    }

    /** Passes a rank's exit on, but not ahead of its abort. */
    public void afterAbort(RankExit exit, Consumer<RankExit> then) {
        if (aborting.get(exit.rank()) && !stopping) {
            channel.loop().schedule(HEAD_START, () -> then.accept(exit));
        } else {
            then.accept(exit);
        }
    }

    /** A place in the fence for a library that would only hang or crash if it were told that the fence had failed. */
    public WireUp.Waiter waiter(Consumer<WireUp.Release> released) {
        return new WireUp.Waiter() {
            @Override
            public void onReleased(WireUp.Release release) {
                released.accept(release);
            }

            @Override
            public void onFailed(String reason) {
                onAwaitedRankLeft(reason);
            }
        };
    }

    /** Ranks wait for one that will never come. */
    public void onAwaitedRankLeft(String reason) {
        failUnlessPreceded(
                ExitStatus.MPI_MISUSE, reason + "; every rank of an MPI job must call MPI_Init and MPI_Finalize");
    }

    /** Fails the job in a moment, unless whatever led to this has failed it by then. */
    public void failUnlessPreceded(int status, String text) {
        if (symptom.equals(Timer.NONE) && !stopping) {

            symptom = channel.loop().schedule(PRECEDENCE, () -> fail(status, text));
        }
    }

    public void fail(int status, String text) {
        if (!stopping) {
            channel.report(new JobReport.Fault(channel.job(), status, text));
        }
    }

    boolean isAborting(int rank) {
        return aborting.get(rank);
    }

    void onStopping() {
        stopping = true;
        symptom.cancel();
    }
}
