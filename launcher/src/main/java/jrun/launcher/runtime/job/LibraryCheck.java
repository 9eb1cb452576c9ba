package jrun.launcher.runtime.job;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import jrun.protocol.JobReport.MpiBegun;
import jrun.protocol.MpiLibrary;

/**
 * Finds ranks of one MPI world that use different libraries, and would wait for each other for ever.
 * Scripts may change library from one program to the next, as long as all do.
 */
final class LibraryCheck {
    private final IntFunction<String> hostOfRank;
    private final Map<Integer, MpiBegun> firstByNth = new HashMap<>();

    LibraryCheck(IntFunction<String> hostOfRank) {
        this.hostOfRank = hostOfRank;
    }

    /** Why the job cannot go on, if it cannot. */
    Optional<String> refusalOf(MpiBegun next) {
        MpiBegun first = firstByNth.putIfAbsent(next.nth(), next);
        if (first == null || first.library() == next.library()) {
            return Optional.empty();
        }
        boolean inOrder = first.rank() < next.rank();
        return Optional.of(describe(inOrder ? first : next) + " and " + describe(inOrder ? next : first)
                + ", which cannot talk to each other; build all of a job's programs with one MPI library");
    }

    /** The same for the first program of a job whose parent waits for it in a library's spawn. */
    Optional<String> refusalAsChild(MpiBegun use, Optional<MpiLibrary> parents) {
        return parents.filter(library -> use.nth() == 1 && library != use.library())
                .map(library -> describe(use) + " and its parent uses " + nameOf(library)
                        + ", which cannot talk to each other");
    }

    /** Whether an Open MPI is new enough, only its daemon can see. */
    Optional<String> ulfmRefusalOf(MpiBegun use) {
        return use.library() != MpiLibrary.MPICH
                ? Optional.empty()
                : Optional.of("--with-ft ulfm needs Open MPI 5 or Java's package mpi, and " + describe(use)
                        + "; --max-restarts works with any library");
    }

    private String describe(MpiBegun use) {
        return "rank " + use.rank() + " on " + hostOfRank.apply(use.rank()) + " uses " + nameOf(use.library());
    }

    private static String nameOf(MpiLibrary library) {
        return switch (library) {
            case JAVA -> "Java's package mpi";
            case MPICH -> "MPICH";
            case OPEN_MPI -> "Open MPI";
        };
    }
}
