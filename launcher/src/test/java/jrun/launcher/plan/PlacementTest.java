package jrun.launcher.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jrun.launcher.cli.Shell;
import jrun.launcher.cli.UsageException;
import jrun.os.hardware.Ranges;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.BindingException;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.OtherJobs;
import jrun.start.Host;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every host has {@link Shell#NODE}'s four cores: 0,4 and 1,5 on one socket, 2,6 and 3,7 on the other. */
class PlacementTest {
    private Shell shell;

    @BeforeEach
    void open(@TempDir Path directory) {
        shell = new Shell(directory).write("bare", "a\nb\nc\n");
    }

    static Stream<Named<List<String>>> cases() throws IOException {
        try (InputStream in = PlacementTest.class.getResourceAsStream("cases.txt")) {
            return Stream.of(new String(in.readAllBytes(), UTF_8).split("\n\ncase "))
                    .skip(1)
                    .map(text -> text.lines().toList())
                    .map(lines -> Named.of(lines.get(0), lines.subList(1, lines.size())));
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void asOtherLaunchersDo(List<String> lines) throws UsageException {
        for (String file : lines.subList(1, lines.size() - 1)) {
            shell.write(file.split(" ", 3)[1], file.split(" ", 3)[2].translateEscapes());
        }
        String line = lines.get(0).substring("jrun ".length());
        String expected = lines.get(lines.size() - 1);
        if (expected.equals("refused")) {
            assertThat(shell.failure(line).status()).isEqualTo(2);
        } else {
            assertThat("hosts " + shell.hosts(line)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -H a:2,b:2 -n 0 true                                    | a a b b
            -H a:3,b -H c true                                      | a a a b c
            -H a:4,b:4 --rank-by node -n 7 true                     | a b a b a b a
            -H a:3,b --map-by node --oversubscribe -n 6 true        | a b a b a b
            -H a,b:4,c:4 -bynode -n 6 true                          | a b c b c b
            -H a:4,b:4 -map-by node -n 2 x : -n 3 y                 | a b a b a
            -H a:4,b:4 -N 2 -n 3 x : -n 3 y                         | a a b a a b
            -H a:4,b:4 --pernode x : y                              | a b a b
            -H a:4,b:4 -N 2 --map-by node true                      | a b a b
            -H a,b -N 2 --oversubscribe true                        | a a b b
            -H a -n 1 x : -H b,c -n 2 y                             | a b c
            -H a:4,b:4 --map-by ppr:1:socket true                   | a a b b
            -H a:4,b:4 --npersocket 2 -n 5 true                     | a a a a b
            -H a:4,b:4 --map-by socket -n 6 true                    | a a a a b b
            -H a:4,b:4 --map-by socket:span -n 6 true               | a a b b a a
            -H a:4,b:4 --map-by socket --rank-by span true          | a a b b a a b b
            -H a:4,b:4 --map-by slot:PE=2 true                      | a a b b
            -H a:4,b:4 --map-by node --cpus-per-proc 3 true         | a b
            -H a:4,here:4 --map-by :NOLOCAL true                    | a a a a
            --map-by seq:file=bare -n 1 x : -n 2 y                  | a b c
            --hostfile bare -n 5 true                               | a a a a b
            --hostfile bare -n 2 true                               | a a
            --hostfile bare -n 9 --use-hwthread-cpus true           | a a a a a a a a b
            --hostfile bare --cpu-set 0,3 true                      | a a b b c c
            -f bare true                                            | a b c
            -hosts a,b -N 3 true                                    | a b a
            -hosts a,a,b -ppn 2 -n 5 true                           | a a b b a
            -hosts a:2,b -n 1 x : y : -n 2 z                        | a a b a
            -hosts a:2,b -map-by socket -bind-to core -n 4 true     | a a b a
            """)
    void hosts(String line, String expected) throws UsageException {
        assertThat(shell.hosts(line)).isEqualTo(expected);
    }

    @Test
    void aloneOnThisMachineAnyCountRuns() throws UsageException {
        assertThat(shell.spec("true").ranks().size()).isEqualTo(4);
        assertThat(shell.spec("-np 4 true").oversubscribed(0)).isFalse();
        assertThat(shell.spec("-np 50 true").oversubscribed(0)).isTrue();
        assertThat(shell.refusal("--nooversubscribe -np 5 true")).contains("this machine has 4");
    }

    @Test
    void onlyHostsThatMayGetRanksGetDaemons() throws UsageException {
        assertThat(shell.plan("-H a:2,b,c -np 2 true").hosts())
                .extracting(Host::name)
                .containsExactly("a");
        assertThat(shell.plan("--hostfile bare -np 2 true").hosts())
                .extracting(Host::name)
                .containsExactly("a", "b");
        assertThat(shell.plan("--hostfile bare -np 4 true").hosts()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -H a:2,b -np 4                  | too few slots for 4 ranks: -H has 3 (a:2, b:1). Give the hosts more
            -H a:2,b -np 4                  | (HOST:N), use -np 3, or add --oversubscribe
            -H a:2,b -N 2                   | too few slots: b is to run 2 ranks, but -H gives it 1 slot.
            -H a:4 -N 2 -np 3               | at 2 per node, -H has room for 2
            -H a:4 --map-by :PE=2 -np 3     | binding each rank to 2 cores leaves room for 2
            --hostfile bare --map-by seq -np 4 | needs a line for each of 4 ranks, but hostfile 'bare' has 3
            --nolocal                       | --nolocal leaves no host
            --map-by sokcet                 | did you mean socket?
            --map-by ppr:0:node             | expected ppr:N:OBJECT
            --map-by slot:PE=0              | PE= takes
            --map-by node:OVERSUBSCIBE      | did you mean OVERSUBSCRIBE?
            --map-by rankfile               | name the file
            --map-by ppr:1:node -N 2        | already says how many
            --rank-by nod                   | did you mean node?
            --bind-to cores                 | did you mean core?
            --bind-to user:0,1              | not supported
            --bind-to none --map-by :PE=2   | PE=2 binds each rank
            --cpu-set 1-                    | expected numbers and rising ranges
            --cpu-set 4                     | --cpu-set names core 4, but the job may use only 4
            """)
    void refusals(String options, String cause) {
        assertThat(shell.refusal(options + " true")).contains(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 2                                            | - -
            -n 2 --map-by socket                            | - -
            -n 3 --bind-to core                             | 0,4 1,5 2,6
            -n 3 --bind-to hwthread                         | 0 4 1
            -n 3 --bind-to hwthread --map-by core           | 0 1 2
            -n 3 --bind-to package                          | 0-1,4-5 2-3,6-7 0-1,4-5
            -n 3 --bind-to numa --map-by slot               | 0-1,4-5 0-1,4-5 2-3,6-7
            -n 4 --bind-to core --map-by socket             | 0,4 2,6 1,5 3,7
            -n 4 --bind-to core --map-by socket --rank-by fill | 0,4 1,5 2,6 3,7
            -n 4 --bind-to core --rank-by socket            | 0,4 2,6 1,5 3,7
            --bind-to core --map-by ppr:2:socket            | 0,4 1,5 2,6 3,7
            --bind-to core --map-by ppr:1:socket            | 0,4 2,6
            --map-by ppr:1:socket:PE=2                      | 0-1,4-5 2-3,6-7
            -n 2 --map-by core:PE=2                         | 0-1,4-5 2-3,6-7
            -n 2 --map-by slot:PE=3,HWTCPUS                 | 0-1,4 2,5-6
            -n 2 --cpu-set 1,3                              | 1,3,5,7 1,3,5,7
            -n 2 --cpu-set 1,3 --bind-to core               | 1,5 3,7
            -n 2 --map-by pe-list=1,3 --bind-to core        | 1,5 3,7
            -n 5 --bind-to core:overload-allowed            | 0,4 1,5 2,6 3,7 0,4
            -ppn 3 -bind-to core:2                          | 0-1,4-5 2-3,6-7 0-1,4-5
            --rankfile ranks                                | 3,7 - 0-2,4-6
            --rankfile ranks --bind-to none                 | - - -
            """)
    void bindings(String options, String expected) throws UsageException, BindingException {
        shell.write("ranks", "rank 0=a slot=1:1\nrank 1=a\nrank 2=a slot=0:*,1:0");
        JobSpec spec = shell.spec(options + " true");
        assertThat(spec.binding().assign(Shell.NODE, spec.ranks().ranksOn(0), OtherJobs.NONE).stream()
                        .map(Binding.Assignment::threads)
                        .map(threads -> threads.isEmpty() ? "-" : Ranges.format(threads))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--map-by node", "--rank-by node", "-N 100", "-ppn 10 -n 1000000"})
    void aMillionRanksInARegularLayoutAreAFewNumbers(String options) throws UsageException {
        JobSpec spec = shell.spec("-H n[1-10000]:100 " + options + " true");
        assertThat(spec.ranks().size()).isEqualTo(1_000_000);
        assertThat(spec.ranks().ranksOn(9999)).hasSize(100).endsWith(999_999);
        assertThat(spec.ranks().cycles())
                .singleElement()
                .matches(cycle -> cycle.blocks().size() == 1);
    }

    @Test
    void listings() throws UsageException {
        shell.write("f", "a slots=6 max_slots=8\nb slots=7\nidle slots=0\n");
        String line = "--hostfile f --map-by node --display-allocation --display-map -n 12 x 1 : -n 1 y";
        assertThat(shell.plan(line).listingInsteadOfLaunch(warning -> {})).isEmpty();
        assertThat(shell.plan("--do-not-launch " + line).listingInsteadOfLaunch(warning -> {}))
                .contains("""
                Allocation: 3 hosts from hostfile 'f'
                  HOST  SLOTS  MAX SLOTS
                  a     6      8
                  b     7      -
                  idle  0      -
                Map: 13 ranks on 2 hosts
                  HOST  SLOTS  COUNT  RANKS
                  a     6      6      0,2,...,10
                  b     7      7      1,3,...,11,12
                Programs:
                  RANKS  PROGRAM
                  0-11   x 1
                  12     y
                """);
        assertThat(shell.plan("true").listing(shell.spec("true"))).isEmpty();
    }
}
