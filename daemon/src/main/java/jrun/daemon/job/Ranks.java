package jrun.daemon.job;

import java.util.function.Consumer;
import jrun.os.Signal;
import jrun.protocol.JobOrder;
import jrun.protocol.RankExit;

/** The processes of one job on one node. All calls and callbacks are on the event loop. */
public interface Ranks {
    /** Those that have not started yet end as {@link RankExit#neverStarted}. */
    void stopStarting();

    /** Signals the process group of every rank that has been reported as started. */
    void signal(Signal signal);

    /** Kills the process group of one rank. */
    void kill(long pid);

    /** Takes something that the start of the ranks has been waiting for. */
    void onAnswer(JobOrder answer);

    /** Kills whatever the job has left running and removes its files, within a deadline, and says if it could. */
    void sweep(Consumer<Boolean> done);

    /** Hears of every rank's end exactly once, and of its start before that, if it started. */
    interface Events {
        void onStarted(int rank, long pid, Outlet stdout, Outlet stderr, Inlet stdin);

        void onEnded(RankExit exit);
    }

    /** A pipe from a rank. */
    interface Outlet {
        /** Asks for the next bytes, which are empty at the end. */
        void read(Consumer<byte[]> then);

        /** Whether a read is waiting on an empty pipe, as against being slow to get a processor. */
        boolean isDry();

        void close();
    }

    /** A pipe to a rank. */
    interface Inlet {
        /** Writes all of {@code data}, and says whether the rank still has the pipe open. */
        void write(byte[] data, Consumer<Boolean> then);

        void close();
    }
}
