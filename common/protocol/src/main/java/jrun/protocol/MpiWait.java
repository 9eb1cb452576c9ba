package jrun.protocol;

import java.util.List;

/**
 * What a Java rank has been waiting for in MPI.
 *
 * @param what the end of a sentence for the user
 * @param stalled whether it has waited for the time of the stall notice
 * @param awaited the ranks of which one must make an MPI call to end the wait; none if that is not sure
 * @param traffic with each rank that it has a link to
 */
public record MpiWait(String what, boolean stalled, List<Integer> awaited, List<Traffic> traffic) {
    /** How many frames it has sent to a rank, and received from it. */
    public record Traffic(int rank, int sent, int received) {}
}
