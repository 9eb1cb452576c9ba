package jrun.net;

import static jrun.net.Fixtures.at;
import static jrun.net.Fixtures.ip;
import static jrun.net.Fixtures.local;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.util.List;
import jrun.net.Candidate.State;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InterfacesTest {
    private static final List<Candidate> HOST = List.of(
            new Candidate(local("lo", "127.0.0.1/8"), State.READY),
            new Candidate(local("eth0", "10.0.0.4/24"), State.READY),
            new Candidate(local("eth0:1", "10.0.1.4/24"), State.READY),
            new Candidate(local("eth0", "fe80::4/64"), State.READY),
            new Candidate(local("eth1", "10.1.0.4/24"), State.DOWN),
            new Candidate(local("eth2", "10.2.0.4/24"), State.BONDED),
            new Candidate(local("ib0", "fd00::4/64"), State.READY),
            new Candidate(local("ib1", "fd01::4/64"), State.TENTATIVE),
            new Candidate(local("ib2", "fd02::4/64"), State.CONFLICTING),
            new Candidate(local("br0", "10.0.0.4/24"), State.READY));

    private static List<String> words(String text) {
        return text == null ? List.of() : List.of(text.split(" "));
    }

    @Test
    void everySkippedAddressHasItsReason() {
        assertThat(Interfaces.select(HOST, InterfaceFilter.of(List.of(), List.of("eth0:1")))
                        .skipped())
                .map(skipped -> skipped.address().describe() + ": " + skipped.reason())
                .containsExactly(
                        "lo 127.0.0.1/8: loopback",
                        "eth0:1 10.0.1.4/24: excluded by eth0:1",
                        "eth0 fe80::4/64: IPv6 link-local",
                        "eth1 10.1.0.4/24: link is down or has no carrier",
                        "eth2 10.2.0.4/24: slave of a bond",
                        "ib1 fd01::4/64: IPv6 address is still tentative",
                        "ib2 fd02::4/64: IPv6 address failed duplicate detection",
                        "br0 10.0.0.4/24: same address as eth0");
    }

    @ParameterizedTest
    @CsvSource({
        ",, eth0 eth0:1 ib0",
        "*,, eth0 eth0:1 ib0",
        "0.0.0.0/0,, eth0 eth0:1",
        "lo,, lo",
        "127.0.0.0/8 ib?,, lo ib0",
        "eth0,, eth0 eth0:1",
        "eth,,",
        "eth. e[&&\\[]h0,,",
        "**b[^1] b[q-s]?,, ib0 br0",
        "[a-e]*0, eth[!1], br0",
        "10.0.0.0/23, 10.0.0.4, eth0:1",
        "10.0.0.128/25,,",
        ", fc00::/7 eth*, br0"
    })
    void filtersPickByNameGlobAndSubnet(String include, String exclude, String expected) {
        assertThat(Interfaces.select(HOST, InterfaceFilter.of(words(include), words(exclude)))
                        .usable())
                .map(LocalAddress::interfaceName)
                .isEqualTo(words(expected));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "10.0.0/8",
                "10.0.0.0/33",
                "10.0.0.0/",
                "fd00::/129",
                "10.0.*",
                "eth[0",
                "eth[]",
                "eth[3-0]",
                "a b",
                "a/8"
            })
    void malformedEntriesAreRefused(String entry) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> InterfaceFilter.of(List.of(), List.of(entry)))
                .withMessageContaining(entry);
    }

    @ParameterizedTest
    @CsvSource({"80, READY", "c0, TENTATIVE", "c4, READY", "c8, CONFLICTING"})
    void theKernelsFlagsAreRead(String flags, State expected) {
        String table = "fd000000000000000000000000000004 03 40 00 c8     veth0\n"
                + "fd000000000000000000000000000004 04 40 00 " + flags + "     eth0\n";
        assertThat(Candidate.inet6State(table, local("eth0", "fd00::4/64"))).isEqualTo(expected);
    }

    @Test
    void thisHostHasLoopbackOnlyWhenAsked() throws IOException {
        LocalAddress loopback = local("lo", "127.0.0.1/8");
        assertThat(Interfaces.survey(InterfaceFilter.ALL).skipped())
                .contains(new Interfaces.Skipped(loopback, "loopback"));
        assertThat(Interfaces.survey(InterfaceFilter.of(List.of("lo"), List.of()))
                        .usable())
                .contains(loopback);
    }

    @Test
    void theBestGuessIsDialedFirstAndATwinLast() {
        assertThat(DialOrder.of(
                        List.of(at("172.17.0.1"), at("10.9.0.1"), at("10.0.0.1"), at("10.8.0.1"), at("10.9.0.1")),
                        List.of(ip("10.7.0.1"), ip("10.8.0.1")),
                        List.of(local("docker0", "172.17.0.1/16"), local("eth0", "10.0.0.4/24"))))
                .containsExactly(at("10.8.0.1"), at("10.0.0.1"), at("10.9.0.1"), at("172.17.0.1"));
    }
}
