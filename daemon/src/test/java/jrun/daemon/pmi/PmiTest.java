package jrun.daemon.pmi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import jrun.protocol.Request;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class PmiTest {
    @Property(tries = 200)
    void aValueRunsToTheEndOfTheLine(@ForAll @Chars({'a', ' ', '=', '\u00ff'}) String value) throws ProtocolException {
        PmiRequest request = PmiRequest.parse("cmd=put  kvsname=job key=k value=" + value);
        assertThat(request.command()).isEqualTo("put");
        assertThat(request.get("key")).isEqualTo("k");
        assertThat(request.get("value")).isEqualTo(value);
    }

    @Property(tries = 200)
    void anyLineParsesIntoPartsOfItself(@ForAll @Chars({'a', 'b', ' ', '='}) String line) {
        PmiRequest.parse(line).fields().forEach((key, value) -> assertThat(line).contains(key + "=" + value));
    }

    /** The first block is in MPICH 4's order, and the second in MPICH 5's. */
    @Example
    void aSpawnIsWholeAfterItsLastBlock() throws ProtocolException {
        SpawnBlocks blocks = new SpawnBlocks("/work");
        List<Request.Spawn> spawns = new ArrayList<>();
        for (String line : """
                mcmd=spawn|nprocs=2|execname=/a b|totspawns=2|spawnssofar=1|arg1=x=y z|arg2=two|lines|argcnt=2|\
                preput_num=1|preput_key_0=PORT|preput_val_0=tag#0$|info_num=1|info_key_0=host|info_val_0=n1|endcmd|\
                mcmd=spawn|nprocs=1|execname=caf\u00c3\u00a9|totspawns=2|spawnssofar=2|\
                argcnt=1|arg1=|endcmd""".split("\\|", -1)) {
            blocks.add(line).ifPresent(spawns::add);
        }

        assertThat(spawns).singleElement().satisfies(spawn -> {
            assertThat(spawn.keys()).isEqualTo(Map.of("PORT", "tag#0$"));
            assertThat(spawn.apps())
                    .containsExactly(
                            new Request.App(
                                    List.of("/a b", "x=y z", "two\nlines"), 2, "/work", Map.of(), Map.of("host", "n1")),
                            new Request.App(List.of("caf\u00e9", ""), 1, "/work", Map.of(), Map.of()));
        });
    }

    @Example
    void whatIsMissingIsNamed() {
        assertThatThrownBy(() -> PmiRequest.parse("GET / HTTP/1.1").command()).hasMessageContaining("cmd=");
        assertThatThrownBy(() -> PmiRequest.parse("cmd=abort exitcode=x").number("exitcode"))
                .hasMessageContaining("exitcode");
    }

    @Property(tries = 500)
    void theMappingUnfoldsIntoThePlacement(
            @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 3) Integer> pattern,
            @ForAll @IntRange(min = 1, max = 60) int size) {
        int[] nodes = IntStream.range(0, size)
                .map(rank -> pattern.get(rank % pattern.size()))
                .toArray();
        List<Integer> unfolded = new ArrayList<>();
        Pattern.compile("\\((\\d+),(\\d+),(\\d+)\\)")
                .matcher(ProcessMapping.of(nodes).orElseThrow())
                .results()
                .forEach(block -> {
                    int each = Integer.parseInt(block.group(3));
                    IntStream.range(0, Integer.parseInt(block.group(2)) * each)
                            .forEach(i -> unfolded.add(Integer.parseInt(block.group(1)) + i / each));
                });
        assertThat(IntStream.range(0, size)
                        .map(rank -> unfolded.get(rank % unfolded.size()))
                        .toArray())
                .isEqualTo(nodes);
    }

    @Example
    void regularMappingsAreShortAndHopelessOnesAreLeftOut() {
        assertThat(ProcessMapping.of(new int[4])).contains("(vector,(0,1,4))");
        assertThat(ProcessMapping.of(
                        IntStream.range(0, 100_000).map(rank -> rank / 100).toArray()))
                .contains("(vector,(0,1000,100))");
        assertThat(ProcessMapping.of(
                        IntStream.range(0, 100_001).map(rank -> rank % 1000).toArray()))
                .contains("(vector,(0,1000,1))");
        assertThat(ProcessMapping.of(new Random(1).ints(1000, 0, 50).toArray())).isEmpty();
    }

    @Example
    void onlyMpichsOwnFilesAreMarkedForRemoval() {
        assertThat(Segments.ofJob("a", 2)).contains("/dev/shm/mpich_shm_e40c292c_2");
        assertThat(Segments.announcedBy(hex("/dev/shm/mpich_shar_tmpAb12Cd\0")))
                .contains("/dev/shm/mpich_shar_tmpAb12Cd");
        assertThat(Segments.announcedBy(hex("/dev/shm/mpich_shar_tmp/../ab"))).isEmpty();
        assertThat(Segments.announcedBy(hex("/dev/shm/mpich_shar_tmp") + "not hexadecimal"))
                .isEmpty();
        assertThat(Segments.announcedBy(hex("/dev/shm/somebody_elses_file_1"))).isEmpty();
    }

    private static String hex(String text) {
        return HexFormat.of().withUpperCase().formatHex(text.getBytes(US_ASCII));
    }
}
