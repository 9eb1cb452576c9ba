package jrun.launcher.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.Plan;
import jrun.start.Host;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FoldingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    n1                      | n1
                    n3 n1 n2 n5             | n[1-3,5]
                    n08 n09 n10 login       | n[08-10],login
                    n9 n10                  | n[9-10]
                    n1 n01                  | n1,n01
                    r1n1 r1n2 r2n1          | r1n[1-2],r2n1
                    10.0.0.1 10.0.0.2       | 10.0.0.1,10.0.0.2
                    fd00::1 fd00::2         | fd00::1,fd00::2
                    n99999999999999999999 n | n99999999999999999999,n
                    """)
    void foldsHosts(String names, String folded) {
        assertThat(Folding.hosts(List.of(names.split(" ")))).isEqualTo(folded);
    }

    @Property(tries = 300)
    void foldedHostsAreASlurmNodeListOfEachHostOnce(@ForAll("hosts") List<String> names) throws UsageException {
        Set<String> distinct = new HashSet<>(names);
        String folded = Folding.hosts(names);

        assertThat(allocated(folded, distinct.size())).as(folded).containsExactlyInAnyOrderElementsOf(distinct);
    }

    @Property
    void foldedRanksExpandToTheSameRanks(@ForAll @Size(min = 1) Set<@IntRange(max = 60) Integer> ranks) {
        List<Integer> expanded = new ArrayList<>();
        String[] words = Folding.ranks(ranks).split(" ");
        for (String range : words[1].split(",")) {
            String[] ends = range.split("-");
            IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                    .forEach(expanded::add);
        }

        assertThat(words[0]).isEqualTo(ranks.size() == 1 ? "rank" : "ranks");
        assertThat(expanded).containsExactlyElementsOf(new TreeSet<>(ranks));
    }

    @Test
    void writesDurationsAsTheyAreTyped() {
        assertThat(Folding.duration(Duration.ofMinutes(2))).isEqualTo("120s");
        assertThat(Folding.duration(Duration.ofMillis(1500))).isEqualTo("1500ms");
    }

    @Provide
    Arbitrary<List<String>> hosts() {
        Arbitrary<String> numbers = Arbitraries.strings().withChars("019").ofMaxLength(3);
        return Combinators.combine(Arbitraries.of("n", "r1n", "gpu-"), numbers)
                .as((prefix, number) -> prefix + number)
                .list()
                .ofMinSize(1)
                .ofMaxSize(30);
    }

    private static List<String> allocated(String nodeList, int count) throws UsageException {
        Map<String, String> slurm = Map.of(
                "SLURM_JOB_ID",
                "1",
                "SLURM_JOB_NODELIST",
                nodeList,
                "SLURM_TASKS_PER_NODE",
                "1(x" + count + ")",
                "SLURM_JOB_CPUS_PER_NODE",
                "1(x" + count + ")");
        Invocation in =
                new Invocation(List.of("/bin/true"), slurm, "/", "login", "/usr/bin/java", Optional.empty(), false);
        return Plan.of((Command.Run) Command.parse(in), in).hosts().stream()
                .map(Host::name)
                .toList();
    }
}
