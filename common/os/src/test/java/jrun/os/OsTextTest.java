package jrun.os;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class OsTextTest {
    @Property
    void anyBytesSurviveTheRoundTrip(@ForAll byte[] bytes) {
        assertThat(OsText.encode(OsText.decode(bytes))).isEqualTo(bytes);
    }

    @Example
    void aSurrogatePairIsNotTakenForAnEscape() {
        String text = "\uD83D\uDC80";
        assertThat(OsText.decode(OsText.encode(text))).isEqualTo(text);
        assertThat(OsText.encode(text)).hasSize(4);
    }

    @Example
    void fileNamesKeepTheirBytes() {
        String name = "/caf\u00e9 %41/" + OsText.decode(new byte[] {(byte) 0xFF});
        assertThat(OsText.name(OsText.path(name))).isEqualTo(name);
        assertThat(OsText.name(OsText.path("//a//b/"))).isEqualTo("/a/b");
    }
}
