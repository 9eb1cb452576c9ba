package jrun.launcher.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.protocol.JobReport.MpiBegun;
import jrun.protocol.MpiLibrary;
import org.junit.jupiter.api.Test;

class LibraryCheckTest {
    private final LibraryCheck check = new LibraryCheck(rank -> "n" + rank);

    @Test
    void scriptsMayChangeLibraryTogetherButNotAlone() {
        assertThat(check.refusalOf(new MpiBegun(1, 3, 1, MpiLibrary.MPICH))).isEmpty();
        assertThat(check.refusalOf(new MpiBegun(1, 3, 2, MpiLibrary.OPEN_MPI))).isEmpty();
        assertThat(check.refusalOf(new MpiBegun(1, 0, 1, MpiLibrary.MPICH))).isEmpty();

        assertThat(check.refusalOf(new MpiBegun(1, 0, 2, MpiLibrary.MPICH)).orElseThrow())
                .startsWith("rank 0 on n0 uses MPICH and rank 3 on n3 uses Open MPI, which cannot");
    }
}
