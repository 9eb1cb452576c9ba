package jrun.api;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.api.wire.ToDaemon;

/**
 * A job that this rank has spawned, was spawned by, or has connected to.
 *
 * <pre>{@code
 * OtherJob workers = job.spawn(4, "app.jar", "worker");
 * workers.send(0, TASK, task);
 * byte[] result = workers.receive(0, RESULT).payload();
 * workers.waitFor();
 * }</pre>
 *
 * <p>Ranks are those of the other job, and its messages never mix with those of this job or a third. Otherwise sending
 * and receiving are as in {@link Job}. It can be used for as long as the {@code Job} that it came from is open.
 */
public final class OtherJob {
    private final Job own;
    private final Roster roster;
    private final String id;

    OtherJob(Job own, Roster roster, String id) {
        this.own = own;
        this.roster = roster;
        this.id = id;
    }

    /** {@return the name by which other ranks can {@link Job#connect} to it} */
    public String id() {
        return id;
    }

    /** {@return the number of its ranks} */
    public int size() {
        return roster.size();
    }

    /**
     * Sends a message, as {@link Job#send} does.
     *
     * @param rank the target, in the other job
     * @param tag a number from 0 up, by which the target picks the message
     * @param payload at most 256 MiB
     */
    public void send(int rank, int tag, byte[] payload) {
        own.send(roster, rank, tag, payload);
    }

    /**
     * Waits for a message, as {@link Job#receive(int, int)} does.
     *
     * @param source a rank of the other job, or {@link Job#ANY_SOURCE} for any of them
     * @param tag the tag that the message was sent with
     * @return the oldest message that matches
     */
    public Job.Envelope receive(int source, int tag) {
        return own.receive(roster, source, tag, Long.MAX_VALUE).orElseThrow();
    }

    /**
     * Waits for a message, but only for a time.
     *
     * @param source a rank of the other job, or {@link Job#ANY_SOURCE} for any of them
     * @param tag the tag that the message was sent with
     * @param timeout how long to wait; zero or less only looks
     * @return the oldest message that matches, or nothing if none came in time
     */
    public Optional<Job.Envelope> receive(int source, int tag, Duration timeout) {
        return own.receive(roster, source, tag, Job.nanos(timeout));
    }

    /**
     * Waits until nothing of the job is left, and its slots are free.
     *
     * @return the status that jrun would give it; any but 0 is seen only after {@link #disconnect}, or with
     *     {@code --keep-going}
     */
    public int waitFor() {
        return own.open().awaitEnd(roster, Long.MAX_VALUE).orElseThrow();
    }

    /**
     * Waits for the job's end, but only for a time.
     *
     * @param timeout how long to wait; zero or less only looks
     * @return its status, or nothing if it is still running
     */
    public OptionalInt waitFor(Duration timeout) {
        return own.open().awaitEnd(roster, Job.nanos(timeout));
    }

    /** Lets each of the two jobs outlive the other's failure. They can still exchange messages. */
    public void disconnect() {
        own.open().ask(request -> new ToDaemon.Disconnect(request, roster.job()), "a disconnection");
    }

    @Override
    public String toString() {
        return "job " + id + " of " + size() + " ranks";
    }
}
