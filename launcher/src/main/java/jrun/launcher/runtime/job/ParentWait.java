package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.launcher.text.Folding;
import jrun.os.ExitStatus;
import jrun.protocol.Launch;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** The parent of a job that an MPI library has spawned waits until the job's ranks have called MPI_Init. */
final class ParentWait {
    private static final String WAITING = "called MPI_Init, for which MPI_Comm_spawn waits in the parent";

    private boolean waiting;
    private Timer notice = Timer.NONE;

    ParentWait(Launch launch, EventLoop loop, Consumer<String> say) {
        this.waiting = launch.parent().flatMap(Launch.Parent::library).isPresent();
        if (waiting) {
            Duration time = launch.stallNotice();
            notice = loop.schedule(
                    time, () -> say.accept("after " + Folding.duration(time) + ", no rank has " + WAITING));
        }
    }

    void close() {
        waiting = false;
        notice.cancel();
    }

    /** For when all ranks have ended. */
    Optional<Cause> failure() {
        return waiting
                ? Optional.of(new Cause.Problem(ExitStatus.MPI_MISUSE, "", "all ranks have ended, and none " + WAITING))
                : Optional.empty();
    }
}
