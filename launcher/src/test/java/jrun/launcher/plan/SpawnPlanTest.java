package jrun.launcher.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import jrun.launcher.cli.Shell;
import jrun.launcher.cli.UsageException;
import jrun.os.ProcessLimits;
import jrun.protocol.Request;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.Program;
import jrun.start.Host;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpawnPlanTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -H a:2,b:2,c:2 -np 1                   | 3 |                          | a b b
            -H a:2,b:2,c:2 -np 1 --map-by node     | 3 |                          | a b b
            -H a:2,b:2,c:2 -np 1                   | 3 | map_by=node              | a b c
            -H a:2,b:2,c:2 -np 1                   | 2 | host=c                   | c c
            -H a:2,b:2,c:2 -np 1                   | 3 | hosts=c, b               | c c b
            -H a:2,b:2,c:2 -np 1                   | 2 | host=c:1,b:1             | c b
            -H a:2,b:2,c:2 -np 1                   | 3 | host=c,b,b               | c b b
            -H a:2,b:2,c:2 -np 1                   | 2 | hostfile=some            | c c
            -H a:2,b:2,c:2 -np 2                   | 2 | ppr=1:n                  | b c
            -H a:2,b:2,c:2 -np 2                   | 2 | pernode=true             | b c
            -H a:2,b:2,c:2 -np 1                   | 1 | soft=1:9                 | a
            --hostfile bare -np 1                  | 5 |                          | a a a b b
            -H a:2,b:2 -np 3 --oversubscribe       | 3 |                          | a b b
            -H a:2,b:2 -np 4 --oversubscribe       | 3 | host=b                   | b b b
            -H a:2,b:2 -np 4                       | 2 | map_by=slot:oversubscribe | a b
            --hostfile capped -np 1 --oversubscribe | 3 |                         | b b b
            -np 4                                  | 1 |                          | here.example.org
            """)
    void aSpawnGoesToFreeSlots(String parent, int count, String key, String hosts) throws UsageException {
        JobSpec spec = ((SpawnPlan.Placed) place(parent, "true", count, key)).spec();

        assertThat(IntStream.range(0, count)
                        .mapToObj(rank -> spec.hosts().get(spec.ranks().hostOf(rank))))
                .containsExactly(hosts.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -H a:2,b:2 -np 1                        | 4 |        | 4 more ranks: the free ones are a:1, b:2; start
            -H a:2,b:2 -np 2                        | 1 | host=a | 1 more rank: the free ones are b:2; start
            -np 4 --nooversubscribe                 | 1 |        | 1 more rank: none is free; start
            --hostfile capped -np 1 --oversubscribe | 2 | host=a | 2 more ranks: the free ones are b:1, and max_slots
            """)
    void tooFewSlotsAreToldApart(String parent, int count, String key, String why) throws UsageException {
        assertThat(((SpawnPlan.TooFewSlots) place(parent, "true", count, key)).why())
                .startsWith("too few slots for " + why);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | host=z          | the info key host: z is not among the hosts of the job's allocation
            1 | map_by=diagonal | the info key map_by 'diagonal'
            1 | hostfile=none   | none
            0 |                 | at least 1 rank
            """)
    void whatIsWrongIsNamed(int count, String key, String words) {
        assertThatThrownBy(() -> place("-H a:2,b:2 -np 1", "true", count, key)).hasMessageContaining(words);
    }

    @Test
    void rmpiMayAskForEverySlotUnlessTheUserForbidsIt() throws UsageException {
        String workers = "/usr/lib/R/site-library/Rmpi/Rslaves.sh";

        assertThat(place("-H a:2,b:2 -np 1", workers, 4, null)).isInstanceOf(SpawnPlan.Placed.class);
        assertThat(place("-H a:2,b:2 -np 1", workers, 5, null)).isInstanceOf(SpawnPlan.TooFewSlots.class);
        assertThat(place("-H a:2,b:2 -np 1 --nooversubscribe", workers, 4, null))
                .isInstanceOf(SpawnPlan.TooFewSlots.class);
    }

    @Test
    void aChildInheritsHowRanksRunAndNoInput() throws UsageException {
        JobSpec spec = ((SpawnPlan.Placed) place(
                        "-np 1 -x A=1 -x B=1 -genv C 1 -J-Xmx1g --bind-to core --stdin all",
                        "true",
                        1,
                        "env=B=2\nD=a b"))
                .spec();

        assertThat(spec.programs().get(0).variables()).isEqualTo(Map.of("A", "1", "B", "2", "C", "1", "D", "a b"));
        assertThat(spec.programs().get(0).jvmOptions()).containsExactly("-Xmx1g");
        assertThat(spec.binding().binds()).isTrue();
        assertThat(spec.shared().stdinRanks()).isEmpty();
    }

    @Test
    void aChildThatAsksToCrowdNeedsNoRoomInTheLedger() throws UsageException {
        assertThat(((SpawnPlan.Placed) place("-H a:2 -np 1", "true", 2, "map_by=slot:oversubscribe")).crowds())
                .isTrue();
    }

    @Test
    void aChildOfTheSameProgramIsFoundAsItsParentWas() throws UsageException {
        assertThat(((SpawnPlan.Placed) place("-np 1 -cp app --path bin", "true", 1, null))
                        .spec()
                        .programs()
                        .get(0)
                        .executable())
                .isEqualTo(new Program.MainClass("true", List.of("app")));
        assertThat(((SpawnPlan.Placed) place("-np 1 -cp app --path bin", "other", 1, null))
                        .spec()
                        .programs()
                        .get(0)
                        .executable())
                .isEqualTo(new Program.Native("other", List.of("bin")));
    }

    @ParameterizedTest
    @CsvSource({"'', 8", "-usize 17, 17", "-usize SYSTEM, 8", "-usize infinite, 0"})
    void theUniverseCountsHostsThatHaveNoDaemonYet(String options, int size) throws UsageException {
        Shell shell = new Shell(directory).write("bare", "a\nb");

        assertThat(shell.plan("--hostfile bare -np 1 true").reserve())
                .map(Host::name)
                .containsExactly("b");
        assertThat(shell.spec(options + " --hostfile bare -np 1 true").slots().total())
                .isEqualTo(size);
        assertThat(shell.refusal("-usize many true")).contains("SYSTEM or INFINITE");
    }

    /** @param key as {@code name=value}, or null */
    private SpawnPlan.Result place(String options, String program, int count, String key) throws UsageException {
        Shell shell = new Shell(directory)
                .write("some", "c")
                .write("bare", "a\nb")
                .write("capped", "a slots=1 max_slots=1\nb slots=1");
        String line = options + " true";
        Plan plan = shell.plan(line);
        JobSpec parent = shell.spec(line);
        Resources whole = plan.resources(Map.of(plan.hosts().get(0).name(), Shell.NODE));
        List<Integer> ranks = whole.pool().hosts().stream()
                .map(host -> parent.hosts().indexOf(host.name()))
                .map(host -> host < 0 ? 0 : parent.ranks().ranksOn(host).length)
                .toList();
        Map<String, String> info = key == null ? Map.of() : Map.of(key.split("=", 2)[0], key.split("=", 2)[1]);
        Request.App app = new Request.App(List.of(program), count, directory.toString(), Map.of(), info);
        return new CommandPlan(shell.run(line), shell.invocation(line), plan, ProcessLimits.INHERITED)
                .place(new Request.Spawn(List.of(app), Optional.empty(), Map.of()), new Occupancy(whole, ranks));
    }
}
