package jrun.protocol.spec;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The part of a {@link JobSpec} that concerns one host.
 *
 * @param number its place among the hosts that have ranks, in the order of their first ones
 * @param ranks in ascending order, which is the order of their local ranks
 * @param oversubscribed whether they should yield rather than spin
 * @param login the words that take ssh there, if a rank may wait for a debugger
 */
public record HostSpec(
        int number,
        String name,
        List<Integer> ranks,
        boolean oversubscribed,
        Binding binding,
        OtherJobs otherJobs,
        Optional<String> login) {

    public int[] rankArray() {
        int[] array = new int[ranks.size()];
        Arrays.setAll(array, ranks::get);
        return array;
    }
}
