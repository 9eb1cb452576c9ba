package jrun.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import jrun.os.OsText;
import jrun.protocol.json.Json;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JsonTest {
    private static final List<Class<?>> MESSAGES = Samples.casesOf(Message.class);
    private static final List<String> TOKENS = List.of(
            "{",
            "}",
            "[",
            "]",
            ",",
            ":",
            "null",
            "true",
            "-1",
            "1e999",
            "99999999999999999999",
            "\"",
            "\"kind\"",
            "\0");

    @Property(tries = 30)
    void everyMessageComesBackAsItWas(@ForAll long seed) throws ProtocolException {
        for (Class<?> type : MESSAGES) {
            Object message = new Samples(seed).any(type);

            assertThat(Json.fromMessage(familyOf(type), ByteBuffer.wrap(Json.toMessage(message))))
                    .isInstanceOf(type)
                    .usingRecursiveComparison()
                    .isEqualTo(message);
        }
    }

    @Property(tries = 200)
    void aBootstrapSurvivesAsOneLineOfText(@ForAll long seed) throws ProtocolException {
        Object bootstrap = new Samples(seed).any(Bootstrap.class);
        String line = Json.toText(bootstrap);

        assertThat(line).doesNotContain("\n", "\0");
        assertThat(Json.fromText(Bootstrap.class, line)).isEqualTo(bootstrap);
        assertThat(Json.fromText(Bootstrap.class, Json.toIndentedText(bootstrap)))
                .isEqualTo(bootstrap);
    }

    @Property
    void anyBytesOfTheSystemSurviveInText(@ForAll byte[] bytes) throws ProtocolException {
        Message back = decode(Json.toMessage(new JobReport.Notice(1, OsText.decode(bytes))));

        assertThat(OsText.encode(((JobReport.Notice) back).text())).isEqualTo(bytes);
    }

    @Property(tries = 300)
    void aTruncatedMessageIsRefused(@ForAll long seed) {
        byte[] whole = Json.toMessage(new Samples(seed).any(Message.class));
        byte[] part = Arrays.copyOf(whole, new Random(seed).nextInt(whole.length));

        assertThatThrownBy(() -> decode(part)).isInstanceOf(ProtocolException.class);
    }

    @Property
    void junkIsRefused(@ForAll byte[] junk) {
        assertThatThrownBy(() -> decode(junk)).isInstanceOf(ProtocolException.class);
        assertThatThrownBy(() -> decode(framed(junk))).isInstanceOf(ProtocolException.class);
    }

    @Property(tries = 3000)
    void aDamagedMessageIsRefusedOrIsAnotherMessage(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder json = new StringBuilder(Json.toText(new Samples(seed).any(Message.class)));
        int at = random.nextInt(json.length());
        json.replace(at, at + random.nextInt(12), TOKENS.get(random.nextInt(TOKENS.size())));

        Throwable thrown = catchThrowable(() -> decode(framed(json.toString().getBytes(UTF_8))));

        assertThat(thrown == null || thrown instanceof ProtocolException)
                .as("%s gave %s", json, thrown)
                .isTrue();
    }

    @Test
    void aMessageOfAnotherFamilyIsRefusedByName() {
        ByteBuffer order = ByteBuffer.wrap(Json.toMessage(new JobOrder.Finish(1)));

        assertThatThrownBy(() -> Json.fromMessage(JobReport.class, order))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("no JobReport named Finish");
    }

    /** What a receiver asks for. */
    private static Class<?> familyOf(Class<?> type) {
        return type.getInterfaces()[0];
    }

    private static Message decode(byte[] bytes) throws ProtocolException {
        return Json.fromMessage(Message.class, ByteBuffer.wrap(bytes));
    }

    private static byte[] framed(byte[] json) {
        return ByteBuffer.allocate(Integer.BYTES + json.length)
                .putInt(json.length)
                .put(json)
                .array();
    }
}
