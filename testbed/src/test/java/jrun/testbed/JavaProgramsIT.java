package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import jrun.testbed.harness.Conda;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways to build and start a Java program, and what only a newer Java has. */
@SystemTest
class JavaProgramsIT {
    private static final String NEW_JAVA = Conda.prefix("openjdk") + "/bin/java";

    @Test
    void aModuleGetsJrunsModulesAndEachRankItsOwnLog(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write("module-info.java", "module app { requires jrun.mpi; }");
        site.write("Main.java", """
                package app;
                public class Main {
                    record Word(String text) implements java.io.Serializable {}
                    public static void main(String[] args) {
                        mpi.MPI.Init(args);
                        Word module = new Word(mpi.MPI.class.getModule().getName());
                        System.out.println(mpi.MPI.COMM_WORLD.bcastObject(module, 0));
                        mpi.MPI.Finalize();
                    }
                }""");

        site.shell("javac -d out -p $(jrun --print-classpath) *.java"
                        + " && jrun -np 2 -J-Xlog:gc:file=gc-%r.log java -p out -m app/app.Main")
                .run()
                .assertSuccess()
                .assertLines("Word[text=jrun.mpi]", "Word[text=jrun.mpi]");

        assertThat(List.of(site.file("gc-0.log"), site.file("gc-1.log"))).allMatch(Files::exists);
    }

    @ParameterizedTest
    @ValueSource(strings = {"openjdk21", "openjdk"})
    void jrunReadsPipesOnANewerJava(String java, Testbed testbed) {
        Requires.that(Conda.isAtHand(), "a newer Java");
        testbed.cluster()
                .command("bash -c", "jrun --hostfile <(echo n1) --sweep <(echo -np 1 hostname)")
                .env("JRUN_JAVA_HOME", Conda.prefix(java))
                .run()
                .assertSuccess()
                .assertLines("n1");
    }

    @Test
    void segmentsAndConfinedMemoryWorkInAProgramOfSeveralSourceFiles(Testbed testbed) {
        Requires.that(Conda.isAtHand(), "a newer Java");
        Site site = testbed.cluster();
        site.write("Main.java", """
                import mpi.*;
                public class Main {
                    public static void main(String[] args) throws Exception {
                        MPI.Init(args);
                        System.out.println(Runtime.version().feature() + " " + Sums.run(MPI.COMM_WORLD));
                        MPI.Finalize();
                    }
                }""");
        site.write("Sums.java", """
                import java.lang.foreign.*;
                import mpi.*;
                class Sums {
                    static String run(Intracomm world) throws Exception {
                        int count = 1 << 18, other = 1 - world.getRank();
                        try (Arena arena = Arena.ofConfined()) {
                            MemorySegment own = arena.allocate(8L * count), theirs = arena.allocate(8L * count);
                            own.setAtIndex(ValueLayout.JAVA_LONG, count - 1, 1);
                            for (int i = 0; i < 6; i++) {
                                Request[] under = {world.iRecv(theirs, count, MPI.LONG, other, 0),
                                        world.iSend(own, count, MPI.LONG, other, 0)};
                                // So that other threads come to move the data.
                                Thread.sleep(i % 2 == other ? 70 : 0);
                                Request.waitAll(under);
                                world.iAllReduce(theirs.asByteBuffer(), own.asByteBuffer(),
                                        count, MPI.LONG, MPI.SUM).waitFor();
                                world.allReduce(own, count, MPI.LONG, MPI.SUM);
                            }
                            long[] last = new long[2];
                            world.sendRecv(own.asSlice(8L * count - 8), 1, MPI.LONG, other, 0,
                                    MemorySegment.ofArray(last).asSlice(8), 1, MPI.LONG, other, 0);
                            return java.util.Arrays.toString(last);
                        }
                    }
                }""");

        site.shell("d=$(mktemp -d) && cp *.java $d && jrun --java " + NEW_JAVA
                        + " -H head,n1 $d/Main.java; s=$?; rm -r $d; exit $s")
                .run()
                .assertSuccess()
                .assertLines("25 [0, 4096]", "25 [0, 4096]");
    }

    @Test
    void stacksShowAVirtualThreadThatWaits(Testbed testbed) {
        Requires.that(Conda.isAtHand(), "a newer Java");
        Site site = testbed.cluster();
        site.write("Main.java", """
                import mpi.*;
                public class Main {
                    public static void main(String[] args) throws Exception {
                        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
                        Thread.ofVirtual().name("listener").start(Main::listen).join();
                    }
                    static void listen() { MPI.COMM_WORLD.probe(0, 5); }
                }""");
        Run job = site.jrun("--stall-notice 1s --java " + NEW_JAVA + " -np 1 Main.java")
                .start()
                .awaitErr("tag 5");

        assertThat(site.jrun("--stacks").run().assertSuccess().out())
                .containsPattern("(?s)thread \"listener\":\n  rank 0: waiting for .* tag 5.*at Main.listen");
        job.signalGroup("INT").await().assertStatus(130);
    }
}
