package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Java programs as ranks: how they are started, and {@code Job} between real processes. */
@SystemTest
class JavaRanksIT {
    @ParameterizedTest
    @EnumSource
    void valuesAndMessagesReachEveryRank(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        List<String> hosts = stage.hostNames();
        String[] places = IntStream.range(0, Stage.RANKS)
                .mapToObj(rank -> "%d/3 is %d/%d on %s"
                        .formatted(
                                rank,
                                rank - hosts.indexOf(hosts.get(rank)),
                                Collections.frequency(hosts, hosts.get(rank)),
                                hosts.get(rank)))
                .toArray(String[]::new);

        stage.jrun("programs.jar Exchange").run().assertSuccess().assertLines(places);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jrun -np 2 programs.jar Unclosed",
                "jrun -np 2 java -jar programs.jar Unclosed",
                "jrun -np 2 java -cp programs.jar jrun.testbed.programs.Unclosed",
                "jrun -np 2 sh -c 'java -cp \"$JRUN_CLASSPATH:programs.jar\" jrun.testbed.programs.Unclosed'",
                "d=$'caf\\xc3\\xa9'; mkdir $d; mv programs.jar $d; jrun -np 2 $d/programs.jar Unclosed",
            })
    void theApiIsSuppliedAndNeverKeepsTheJvmAlive(String launch, Testbed testbed) {
        testbed.thisMachine().shell(launch).run().assertSuccess().assertLines("rank 0 of 2", "rank 1 of 2");
    }

    @Test
    void aProgramCompilesAgainstThePrintedClasspath(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write("Size.java", """
                class Size {
                    public static void main(String[] args) {
                        System.out.println(jrun.api.Job.join().size());
                    }
                }""");

        site.shell("javac -cp \"$(jrun --print-classpath)\" Size.java && jrun -np 2 java Size")
                .run()
                .assertSuccess()
                .assertLines("2", "2");
    }

    @Test
    void theManifestCountsAsUnderJavaDashJar(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write("lib/resource.txt", "");
        site.write("manifest", """
                Main-Class: jrun.testbed.programs.Sees
                Class-Path: programs.jar lib/
                Add-Opens: java.base/java.lang
                """);

        site.shell("jar --create --file app.jar --manifest manifest && jrun -np 1 app.jar resource.txt")
                .run()
                .assertSuccess()
                .assertLines("resource.txt", "java.lang");
    }

    @Test
    void ranksDoNotSeeJrunsLibraries(Testbed testbed) {
        testbed.thisMachine()
                .jrun(
                        "-np 1 programs.jar Sees",
                        "jrun/api/Job.class",
                        "jrun/daemon/DaemonMain.class",
                        "io/netty/channel/Channel.class",
                        "picocli/CommandLine.class",
                        "org/slf4j/Logger.class",
                        "com/fasterxml/jackson/core/JsonParser.class")
                .run()
                .assertSuccess()
                .assertLines("jrun/api/Job.class");
    }

    @Test
    void underBareSrunJoinSaysToUseJrun(Testbed testbed) {
        Result result = testbed.cluster()
                .shell("srun -n2 java -cp \"$(jrun --print-classpath):programs.jar\" jrun.testbed.programs.Unclosed")
                .allowingStackTrace()
                .run();

        assertThat(result.status()).isNotZero();
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).containsPattern("JobException: .*jrun");
    }
}
