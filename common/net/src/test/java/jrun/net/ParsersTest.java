package jrun.net;

import static jrun.net.Fixtures.at;
import static jrun.net.Fixtures.ip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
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
import org.junit.jupiter.params.provider.ValueSource;

class ParsersTest {
    @Provide
    Arbitrary<InetAddress> addresses() {
        Arbitrary<Byte> mostlyZero = Arbitraries.oneOf(Arbitraries.just((byte) 0), Arbitraries.bytes());
        return Arbitraries.of(4, 16)
                .flatMap(size -> mostlyZero.array(byte[].class).ofSize(size))
                .map(Addresses::of);
    }

    @Provide
    Arbitrary<Contact> contacts() {
        Arbitrary<InetSocketAddress> endpoints = Combinators.combine(
                        addresses(), Arbitraries.integers().between(1, 65_535))
                .as(InetSocketAddress::new);
        return Combinators.combine(Arbitraries.integers(), endpoints.list().ofMaxSize(5))
                .as(Contact::new);
    }

    @Provide
    Arbitrary<String> nearMisses() {
        return Arbitraries.of("1", "0", "ff", "65536", ":", "::", ".", "1.2.3.4", "[", "]", ",", "-", "/", "@", "*")
                .list()
                .ofMaxSize(9)
                .map(parts -> String.join("", parts));
    }

    @Property
    void anAddressReadsBackFromOurFormAndTheJdks(@ForAll("addresses") InetAddress address) {
        assertThat(Addresses.parseLiteral(Addresses.format(address))).contains(address);
        assertThat(Addresses.parseLiteral(address.getHostAddress())).contains(address);
    }

    @Property
    void aContactReadsBack(@ForAll("contacts") Contact contact) {
        assertThat(Contact.parse(contact.toUri())).isEqualTo(contact);
    }

    @Property
    void aPortRangeReadsBack(@ForAll @Size(min = 1, max = 30) Set<@IntRange(min = 1, max = 60) Integer> ports) {
        PortRange range = PortRange.parse(ports.stream().map(String::valueOf).collect(Collectors.joining(",")));
        assertThat(range.ports())
                .containsExactly(ports.stream().mapToInt(p -> p).sorted().toArray());
        assertThat(PortRange.parse(range.toString())).isEqualTo(range);
    }

    @Property
    void anyTextIsReadOrClearlyRefused(@ForAll("nearMisses") String text) {
        List<Runnable> parsers = List.of(
                () -> Contact.parse("jrun://" + text),
                () -> Contact.parse("jrun://1@" + text),
                () -> PortRange.parse(text),
                () -> InterfaceFilter.of(List.of(text), List.of()).refusal(Fixtures.local("eth0", "10.0.0.1/8")));
        for (Runnable parser : parsers) {
            try {
                parser.run();
            } catch (RuntimeException e) {
                assertThat(e)
                        .isExactlyInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(text);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0:0:0:0:0:0:0:0, ::",
        "[FD00:0::0004], fd00::4",
        "1:0:0:2:0:0:0:3, 1:0:0:2::3",
        "1:0:0:2:0:0:3:4, 1::2:0:0:3:4",
        "1:0:2:3:4:5:6:7, 1:0:2:3:4:5:6:7",
        "::ffff:10.0.0.1, 10.0.0.1"
    })
    void addressesAreWrittenShort(String text, String expected) {
        assertThat(Addresses.format(ip(text))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "localhost",
                "1.2.3",
                "1.2.3.256",
                "010.0.0.1",
                ":::",
                "1::2::3",
                "::1%lo",
                "12345::",
                "00001::",
                "::1.2.3.04",
                "[abc]",
                "[1.2.3.4]",
                "[]",
                "g::1",
                "1:2",
                "::1]",
                "[[::1]]"
            })
    void namesAndNearMissesAreNotLiterals(String text) {
        assertThat(Addresses.parseLiteral(text)).isEmpty();
    }

    @Test
    void contactsHaveTheDocumentedForm() {
        assertThat(new Contact(0, List.of(at("10.0.0.4"), at("fd00::4"))).toUri())
                .isEqualTo("jrun://0@10.0.0.4:5000,[fd00::4]:5000");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Contact.parse("jrun://0@head:5000"))
                .withMessageEndingWith("'head:5000' is not a numeric address and port");
    }

    @Test
    void portRangesTakeBothSpellings() {
        assertThat(PortRange.parse("7:9, 3,10-11")).hasToString("3,7-11");
        assertThat(PortRange.parse(PortRange.ANY.toString()).ports()).containsExactly(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "65536", "9-7", "5-", "-5", "1,,2", "1-2-3", "http"})
    void badPortRangesAreRefused(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PortRange.parse(text))
                .withMessageStartingWith("'" + text + "' is not a port range");
    }
}
