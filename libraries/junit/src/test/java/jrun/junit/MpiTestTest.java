package jrun.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import mpi.MPI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;

class MpiTestTest {
    private static final List<String> CALLS = new ArrayList<>();

    @TempDir
    Path shared;

    private record Token(int rank) implements Serializable {}

    @BeforeAll
    static void beforeAll() {
        CALLS.add("all");
    }

    @BeforeEach
    void beforeEach() {
        CALLS.add("each");
    }

    @MpiTest(ranks = 3)
    void eachRankHasItsOwnStaticFieldsAndTheOthersObjects(TestInfo test) throws IOException {
        assertThat(CALLS).containsExactly("all", "each");
        assertThat(test.getDisplayName()).startsWith("eachRank");
        Files.createFile(shared.resolve("rank" + MPI.COMM_WORLD.getRank()));
        assertThat(MPI.COMM_WORLD.allGatherObjects(new Token(MPI.COMM_WORLD.getRank())))
                .containsExactly(new Token(0), new Token(1), new Token(2));
        assertThat(shared.toFile().list()).hasSize(3);
    }

    @Nested
    class Inner {
        @MpiTest(init = false)
        void aWholeProgramCanRun() {
            assertThat(CALLS).containsExactly("all", "each");
            MPI.Init(new String[0]);
            assertThat(MPI.COMM_WORLD.getSize()).isEqualTo(2);
            MPI.Finalize();
        }
    }

    @Test
    void theFailingRanksAssertionIsReportedAndTheOthersAreEnded() {
        AssertionFailedError error =
                (AssertionFailedError) run("asserts").getThrowable().orElseThrow();
        assertThat(error).hasMessage("rank 2: expected: <1> but was: <2>");
        assertThat(error.getActual().getStringRepresentation()).isEqualTo("2");
        assertThat(error.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("asserts"));
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("rank "));
    }

    @Test
    void aDeadlockAMismatchAndAnAssumptionAreEachWhatTheyAre() {
        assertThat(run("hangs").getThrowable().orElseThrow())
                .hasMessageContaining("has not ended after 1 s:\n  rank 0 ");
        assertThat(run("disagrees").getThrowable().orElseThrow())
                .hasMessageContaining("rank 0 calls barrier, but rank 1 calls dup");
        assertThat(run("assumes").getStatus()).isEqualTo(TestExecutionResult.Status.ABORTED);
    }

    private static TestExecutionResult run(String method) {
        List<TestExecutionResult> results = new ArrayList<>();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectMethod(Faulty.class, method))
                                .build(),
                        new TestExecutionListener() {
                            @Override
                            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                                results.add(result);
                            }
                        });
        return results.get(0);
    }

    /** Maven does not run a static nested class. */
    static class Faulty {
        private boolean waitsAfterwards;

        @AfterEach
        void meet() {
            if (waitsAfterwards) {
                MPI.COMM_WORLD.probe(0, 0);
            }
        }

        @MpiTest(ranks = 3)
        void asserts() {
            waitsAfterwards = true;
            assertEquals(1, Math.max(1, MPI.COMM_WORLD.getRank()));
            MPI.COMM_WORLD.barrier();
        }

        @MpiTest(timeout = 1)
        void hangs() {
            MPI.COMM_WORLD.probe(1 - MPI.COMM_WORLD.getRank(), 0);
        }

        @MpiTest
        void disagrees() {
            if (MPI.COMM_WORLD.getRank() == 0) {
                MPI.COMM_WORLD.barrier();
            } else {
                MPI.COMM_WORLD.dup();
            }
        }

        @MpiTest
        void assumes() {
            assumeTrue(MPI.COMM_WORLD.getRank() == 0);
        }
    }
}
