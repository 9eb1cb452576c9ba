package jrun.launcher.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jrun.launcher.cli.Shell;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.allocation.Allocation;
import jrun.os.ProcessLimits;
import jrun.os.hardware.NodeFacts;
import jrun.protocol.spec.JobSpec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a job with restarts runs once host b is lost. Every host has four cores on two sockets. */
class LostHostsTest {
    private Shell shell;

    @BeforeEach
    void open(@TempDir Path directory) {
        shell = new Shell(directory)
                .write("bare", "a\nb\nc\n")
                .write("onB", "rank 0=a\nrank 1=b\n")
                .write("notOnB", "rank 0=c\nrank 1=a\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -H a,b,c -np 2 true                               | a c
            -H b:2,a:2,c true                                 | a a c
            -H a,b -np 2 --oversubscribe true                 | a a
            --hostfile bare -np 6 true                        | a a a a c c
            --hostfile bare -np 3 --map-by node true          | a c a
            --hostfile bare --npernode 2 true                 | a a c c
            --hostfile bare --map-by ppr:1:socket true        | a a c c
            --hostfile bare --map-by seq true                 | a c
            --hostfile bare --cpu-set 2,3 --map-by slot:pe=2 -np 2 true | a c
            -f bare -ppn 2 -n 4 true                          | a a c c
            -hosts a,b,c -ppn 1 true                          | a c
            -H a,b,c -np 1 true : -np 1 true                  | a c
            -H b,c -np 1 true : -H a -np 1 true               | c a
            -H a,b,c --rankfile notOnB true                   | c a
            """)
    void itIsPlacedOnTheRest(String line, String hosts) throws UsageException {
        JobSpec spec = withoutB(line);

        assertThat(IntStream.range(0, spec.ranks().size())
                        .mapToObj(rank -> spec.hosts().get(spec.ranks().hostOf(rank)))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(hosts);
        assertThat(spec.hosts()).doesNotContain("b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -H a,b -np 2 true                       | too few slots for 2 ranks: the rest of -H has 1 (a:1)
            -H b true                               | no host of -H is left
            -H a -np 1 true : -H b -np 1 true       | no host of -H is left
            --hostfile bare --npernode 1 -np 3 true | has room for 2
            --rankfile onB true                     | onB:2: the rankfile uses b
            -H a,b --stdin 1 true                   | the job has ranks 0 to 0
            """)
    void orItSaysWhyNot(String line, String why) {
        assertThatThrownBy(() -> withoutB(line))
                .hasMessageStartingWith("without b, ")
                .hasMessageContaining(why);
    }

    private JobSpec withoutB(String options) throws UsageException {
        String line = "--max-restarts 1 " + options;
        Plan plan = shell.plan(line);
        Map<String, NodeFacts> left = new HashMap<>();
        plan.hosts().forEach(host -> left.put(host.name(), Shell.NODE));
        Allocation.Pool pool = plan.resources(left).pool();
        assertThat(left.remove("b")).as("the daemon on b").isNotNull();
        CommandPlan job = new CommandPlan(shell.run(line), shell.invocation(line), plan, ProcessLimits.INHERITED);
        // They may have been pipes.
        shell.write("bare", "").write("onB", "").write("notOnB", "");
        return job.place(new Resources(pool, left, true)).spec();
    }
}
