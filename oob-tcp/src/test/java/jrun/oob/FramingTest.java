package jrun.oob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FramingTest {
    /** Both ends of a link: it takes a few buffers at a time, and keeps what a decoder makes of them. */
    private static final class Recorder implements Outbox.Wire, FrameDecoder.Sink {
        final List<ByteBuffer> written = new ArrayList<>();
        final List<Object> decoded = new ArrayList<>();
        final FrameDecoder decoder = new FrameDecoder(this);

        @Override
        public boolean isWritable() {
            return written.size() < 2;
        }

        @Override
        public void write(ByteBuffer bytes) {
            written.add(bytes);
        }

        @Override
        public void afterWrites(Runnable task) {
            task.run();
        }

        @Override
        public void onMessage(byte[] message) {
            decoded.add(ByteBuffer.wrap(message));
        }

        @Override
        public void onSignal(Frame signal) {
            decoded.add(signal);
        }
    }

    @Provide
    Arbitrary<List<Integer>> sizes() {
        return Arbitraries.of(0, 8 << 10, Frame.MAX_PAYLOAD_BYTES, 2 * Frame.MAX_PAYLOAD_BYTES)
                .flatMap(edge -> Arbitraries.integers().between(Math.max(0, edge - 2), edge + 2))
                .list()
                .ofMaxSize(6);
    }

    @Provide
    Arbitrary<byte[]> junk() {
        return Arbitraries.integers()
                .between(-8, 8)
                .map(value -> (byte) Math.max(0, value))
                .array(byte[].class)
                .ofMaxSize(40);
    }

    @Property(tries = 200)
    void whatIsQueuedIsDecodedHoweverTheBytesAreCut(@ForAll("sizes") List<Integer> sizes, @ForAll long seed)
            throws ProtocolException {
        Random random = new Random(seed);
        Outbox outbox = new Outbox();
        List<Object> expected = new ArrayList<>();
        for (int size : sizes) {
            byte[] message = new byte[size];
            random.nextBytes(message);
            int cut = random.nextInt(size + 1);
            outbox.offer(Arrays.copyOf(message, cut), Arrays.copyOfRange(message, cut, size));
            outbox.signal(Frame.HEARTBEAT, null);
            expected.addAll(List.of(ByteBuffer.wrap(message), Frame.HEARTBEAT));
        }
        Recorder wire = new Recorder();
        while (!outbox.isEmpty()) {
            outbox.drainTo(wire, new Outbox.Packer());
            for (ByteBuffer bytes : wire.written) {
                for (int at = 0, count; at < bytes.limit(); at += count) {
                    count = 1 + random.nextInt(bytes.limit() - at);
                    wire.decoder.decode(bytes.slice(at, count));
                }
            }
            wire.written.clear();
        }
        assertThat(wire.decoded).isEqualTo(expected);
    }

    @Property(tries = 300)
    void junkMeansTheSameHoweverItIsCut(@ForAll("junk") byte[] junk, @ForAll @IntRange(min = 1, max = 7) int piece) {
        assertThat(decodeInPieces(junk, piece)).isEqualTo(decodeInPieces(junk, junk.length));
    }

    private static List<Object> decodeInPieces(byte[] bytes, int piece) {
        Recorder sink = new Recorder();
        try {
            for (int at = 0; at < bytes.length; at += piece) {
                sink.decoder.decode(ByteBuffer.wrap(bytes, at, Math.min(piece, bytes.length - at)));
            }
        } catch (ProtocolException e) {
            sink.decoded.add(e.getMessage());
        }
        return sink.decoded;
    }

    @ParameterizedTest
    @CsvSource({
        "00000000, unknown kind",
        "01040001, a frame of 262145 bytes",
        "0200000403000001, a message of 50331649 bytes",
        "02000004ffffffff, a message of 4294967295 bytes",
        "03000001, unexpected PART",
        "020000040000000203000003, unexpected PART",
        "020000040000000201000000, unexpected MESSAGE",
        "04000001, unexpected HEARTBEAT"
    })
    void badFramesAreNamed(String hex, String words) {
        assertThatThrownBy(() -> new Recorder()
                        .decoder.decode(ByteBuffer.wrap(HexFormat.of().parseHex(hex))))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining(words);
    }

    @Test
    void aLargeMessageGoesOutUncopiedAndOnlyAsTheWireTakesIt() {
        byte[] shared = new byte[32 << 20];
        Outbox outbox = new Outbox();
        outbox.offer(Endpoint.EMPTY, shared);
        Recorder wire = new Recorder();
        outbox.drainTo(wire, new Outbox.Packer());
        assertThat(wire.written).map(ByteBuffer::remaining).containsExactly(12, Frame.MAX_PAYLOAD_BYTES);
        assertThat(wire.written.get(1).array() == shared).isTrue();
    }
}
