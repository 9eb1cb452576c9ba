package jrun.launcher.plan.allocation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.launcher.cli.Shell;
import jrun.launcher.cli.TextFile.Line;
import jrun.launcher.cli.UsageException;
import jrun.start.Host;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Host lists, hostfiles and rankfiles. A tilde stands for the end of a line. */
class HostFilesTest {
    private Shell shell;

    @BeforeEach
    void open(@TempDir Path directory) {
        shell = new Shell(directory);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n1 Slots=2~n2 CPU = 1          | n1 n1 n2
            n1 slots= 1 max-slots =4       | n1
            n1                             | n1 n1 n1 n1
            n1~n1                          | n1 n1
            n1:1~N1:1                      | n1 n1
            n1 slots=0~n2 count=1          | n2
            n[1-2] slots=1~m[1, 3]:1       | n1 n2 m1 m3
            n1:1, n2:1                     | n1 n2
            fd00::1 slots=1~[fd00::2]:2    | fd00::1 fd00::2 fd00::2
            fe80::1%eth0 slots=1           | fe80::1%eth0
            10.0.0.1:1~node.a:1~node.b:1   | 10.0.0.1 node.a node.b
            /* n0~*/ n1:1 // n2~n3:1#n4    | n1 n3
            """)
    void hostfiles(String content, String hosts) throws UsageException {
        assertThat(shell.write("f", content.replace('~', '\n')).hosts("--hostfile f true"))
                .isEqualTo(hosts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ~n1 slotz=2                 | f:2: unknown key 'slotz'; did you mean slots?
            n1 4                        | f:1: unexpected '4' after the host; write slots=4
            n1,4                        | f:1: '4' is not a host name or an address; slots are written HOST:4
            n1 n2                       | f:1: unexpected 'n2'
            slots=2                     | f:1: a line begins with its host
            n1 slots=-1                 | f:1: '-1' is not a number of slots
            n1 slots=                   | f:1: '' is not a number of slots
            n1 slots=1 slots=2          | f:1: slots is given twice
            n1:2 slots=2                | f:1: slots are given both
            n1 slots=1~n1 slots=1       | f:2: the slots of n1 are already given, at f:1
            n1 slots=4 max_slots=2      | f:1: max_slots=2 is below slots=4
            n1 port=70000               | f:1: port must be a number from 1 to 65535
            a@n1 user=b                 | f:1: the line names two users
            a@n1~b@n1                   | f:2: n1 has another user or port at f:1
            n1:2 binding=core           | f:1: binding= is not supported
            n[2-1]                      | f:1: in 'n[2-1]', '2-1' is not a number or a rising range
            -v                          | f:1: '-v' is not a host name
            -l@n1                       | '-l' is not a user name
            n1;date                     | f:1: 'n1;date' is not a host name
            10.0.0                      | f:1: '10.0.0' is not a host name
            ~# none                     | hostfile 'f' names no host
            n1 slots=0                  | hostfile 'f' has 0
            """)
    void aHostfilesFaultsNameTheLine(String content, String cause) {
        assertThat(shell.write("f", content.replace('~', '\n')).refusal("--hostfile f true"))
                .contains(cause);
    }

    @Test
    void loginsComeFromTheFileEvenWhenAListReplacesIt() throws UsageException {
        shell.write("f", "ann@corp.org@n1 port=2222\nn2 username=bob\n");
        Host first = new Host("n1", Optional.of("ann@corp.org"), OptionalInt.of(2222), false, false);
        assertThat(shell.plan("--hostfile f true").hosts())
                .containsExactly(first, new Host("n2", Optional.of("bob"), OptionalInt.empty(), false, false));
        assertThat(shell.plan("--hostfile f -H n1 true").hosts()).containsExactly(first);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -H localhost                 | true
            -H 127.0.1.1                 | true
            -H ::1                       | true
            -H HERE                      | true
            -H here.example.org          | true
            -H here.example.com          | false
            -H ann@localhost             | false
            -H localhost --launcher fork | false
            --launcher fork              | false
            -np 1                        | true
            """)
    void whichHostIsLocal(String options, boolean local) throws UsageException {
        assertThat(shell.plan(options + " true").hosts())
                .extracting(Host::local)
                .containsExactly(local);
    }

    @Test
    void allNamesOfThisHostAreOneHost() throws UsageException {
        assertThat(shell.hosts("-H localhost,n1,here,127.0.0.1 true")).isEqualTo("localhost localhost localhost n1");
    }

    @Test
    void theDefaultHostfileCountsOnlyWithoutOtherHosts() throws UsageException {
        shell.write("f", "n1:2").export("OMPI_MCA_orte_default_hostfile=f");
        assertThat(shell.hosts("true")).isEqualTo("n1 n1");
        assertThat(shell.hosts("-H n2 true")).isEqualTo("n2");
    }

    @Test
    void aRankfileNeedsNoOtherHosts() throws UsageException {
        shell.write("r", "Rank 1 = n1 Slot = 1:0-1\r\nrank 0=n2 # unbound\r\nrank 2=n2 slot=0:*;1:0");
        assertThat(shell.hosts("-rf r true")).isEqualTo("n2 n1 n2");
        assertThat(shell.hosts("--map-by rankfile:file=r -n 2 true")).isEqualTo("n2 n1");
        assertThat(shell.refusal("-rf r -n 4 true")).isEqualTo("rankfile 'r' has no line for rank 3");
        assertThat(shell.refusal("-rf r -H n1,n2 true")).contains("n2 is to run 2 ranks");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rank 0=n1~rank 0=n2     | r:2: rank 0 is already placed, at r:1
            rank 0=n1~rank 2=n2     | has no line for rank 1
            ~                       | has no line for rank 0
            0=n1                    | r:1: expected a line such as
            rank 0=n1 core=1        | r:1: expected a line such as
            rank 0=n[1-2]           | r:1: a rank has one host
            rank 0=n1 slot=3-1      | r:1: slot='3-1' is not a list of cores
            rank 0=+n1              | r:1: there is no host '+n1'
            """)
    void aRankfilesFaultsNameTheLine(String content, String cause) {
        assertThat(shell.write("r", content.replace('~', '\n')).refusal("--rankfile r true"))
                .contains(cause);
    }

    @Property(tries = 3000)
    void anyHostfileLineGivesHarmlessNamesOrIsRefused(@ForAll("scraps") String text) {
        try {
            for (Entry entry : Hostfile.entries(List.of(new Line("f", 7, text)))) {
                assertThat(entry.name()).matches("[\\w:][\\w.:%-]*");
                assertThat(entry.login().user().orElse("u")).matches("\\w[\\w.@-]*");
            }
        } catch (UsageException e) {
            assertThat(e).hasMessageStartingWith("f:7: ");
        }
    }

    @Property(tries = 2000)
    void anyRankfileLineIsReadOrRefused(@ForAll("scraps") String text) {
        try {
            assertThat(Rankfile.of("f", List.of(new Line("f", 7, "rank 0=" + text)))
                            .entries())
                    .hasSize(1);
        } catch (UsageException e) {
            assertThat(e).hasMessageStartingWith("f:7: ");
        }
    }

    @Provide
    Arbitrary<String> scraps() {
        return Arbitraries.of(
                        "n", "1", "2", "-", "[", "]", ",", ":", "::", "@", "=", " ", " slots=", " slot=", "$", "%", "*")
                .list()
                .ofMaxSize(8)
                .map(scraps -> String.join("", scraps).strip())
                .filter(text -> !text.isEmpty());
    }
}
