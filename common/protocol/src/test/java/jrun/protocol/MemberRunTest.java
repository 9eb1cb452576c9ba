package jrun.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import jrun.protocol.Bootstrap.Member;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemberRunTest {
    @ParameterizedTest
    @CsvSource({
        "n8 n9 n10 n11, 1",
        "n008 n009 n010, 1",
        "n1 n02 n3, 3",
        "n09 n10 n9, 2",
        "a b1 b2 c2 c1, 4",
        "x12345678901 x12345678902, 1"
    })
    void eachHostFindsItselfAndNoOther(String hosts, int runs) {
        List<String> names = List.of(hosts.split(" "));
        List<Member> members = IntStream.range(0, names.size())
                .mapToObj(i -> new Member(names.get(i), i + 1, false))
                .toList();
        List<MemberRun> folded = MemberRun.of(members);

        assertThat(folded).hasSize(runs);
        for (Member member : members) {
            assertThat(folded.stream().flatMap(run -> run.find(member.host()).stream()))
                    .containsExactly(member);
        }
        assertThat(folded).allMatch(run -> run.find("n12").isEmpty());
    }
}
