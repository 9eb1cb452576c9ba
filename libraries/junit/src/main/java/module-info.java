/** Runs a JUnit 5 test on several MPI ranks: see {@link jrun.junit.MpiTest}. */
module jrun.junit {
    requires jrun.mpi.engine;
    requires org.junit.platform.commons;
    requires transitive org.junit.jupiter.api;
    requires static org.jspecify;

    exports jrun.junit;

    opens jrun.junit to
            org.junit.platform.commons;
}
