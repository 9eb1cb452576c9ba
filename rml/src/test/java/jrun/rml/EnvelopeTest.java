package jrun.rml;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class EnvelopeTest {
    @Property
    void everyKindSurvivesTheWire(
            @ForAll @IntRange(min = 1) int a,
            @ForAll @IntRange(min = 1) int b,
            @ForAll int c,
            @ForAll long stamp,
            @ForAll boolean flag,
            @ForAll Set<@IntRange(max = 5000) Integer> members)
            throws ProtocolException {
        Names names = Names.of(members);
        for (Envelope envelope : List.of(
                new Envelope.Direct(1, a, b, c, stamp),
                new Envelope.Broadcast(a, b, stamp, names),
                new Envelope.Contribution(1, a, b, c, stamp, flag, names),
                new Envelope.Ack(a, b, stamp),
                new Envelope.Lost(a, b, new Link.Loss("gone \u00e9", Duration.ofMillis(a))),
                new Envelope.Orphaned(),
                new Envelope.Resent(c),
                new Envelope.Resume(names),
                new Envelope.Abandon(c, names),
                new Envelope.Reshape(new Tree(a, b, names, Names.range(1, 4), c)))) {
            ByteBuffer bytes = ByteBuffer.wrap(envelope.encode());
            assertThat(Envelope.decode(bytes)).isEqualTo(envelope);
            assertThat(bytes.remaining()).isZero();
        }
    }

    @Property
    void junkIsDecodedOrRefusedAsAProtocolError(@ForAll @IntRange(max = 11) int kind, @ForAll byte[] rest) {
        ByteBuffer in =
                ByteBuffer.allocate(1 + rest.length).put((byte) kind).put(rest).flip();
        try {
            assertThat(Envelope.decode(in).encode()[0]).isEqualTo((byte) kind);
        } catch (ProtocolException e) {
            assertThat(e).hasMessageContaining("envelope");
        }
    }
}
