package jrun.protocol.spec;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The part of a {@link JobSpec} that all daemons get. Nothing in it grows with the job's hosts or ranks.
 *
 * @param universe as in {@link JobSpec.Slots#total}
 * @param firstHost the name of rank 0's
 * @param debugRanks those that wait for a debugger, as {@link Ranges}
 */
public record SharedSpec(
        int size,
        int universe,
        String firstHost,
        List<Program> programs,
        List<Integer> programSizes,
        Map<String, String> environment,
        JobSpec.Streams streams,
        List<Shipment> shipments,
        Map<String, String> stamps,
        boolean finalizeOptional,
        Optional<String> debugRanks) {

    /** What MPI_UNIVERSE_SIZE is to be, where a library cannot be told that there is no limit. */
    public int universeSize() {
        return Math.max(universe, size);
    }

    /** The ranks that read the launcher's stdin. */
    public int[] stdinRanks() {
        int[] readers = new int[streams.stdinReaders()];
        Arrays.setAll(readers, i -> streams.firstStdinReader() + i);
        return readers;
    }

    /** The index in {@link #programs} of what this rank runs: its application number. */
    public int programOf(int rank) {
        int program = 0;
        for (int next = programSizes.get(0); next <= rank; next += programSizes.get(program)) {
            program++;
        }
        return program;
    }
}
