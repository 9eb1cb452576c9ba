package jrun.oob;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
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
    static {
        NettyTuning.apply();
    }
    /** Decodes the bytes in pieces of the given sizes, and adds the words of a failure to what came before it. */
    private static List<Object> decode(byte[] bytes, IntSupplier pieces) {
        List<Object> decoded = new ArrayList<>();
        EmbeddedChannel channel =
                new EmbeddedChannel(Frame.newDecoder(), new MessageDecoder(), new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelRead(ChannelHandlerContext context, Object item) {
                        add(item instanceof byte[] message ? ByteBuffer.wrap(message) : item);
                    }

                    @Override
                    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                        add(cause.getMessage());
                    }

                    private void add(Object item) {
                        if (decoded.stream().noneMatch(String.class::isInstance)) {
                            decoded.add(item);
                        }
                    }
                });
        for (int at = 0, count; at < bytes.length; at += count) {
            count = Math.min(pieces.getAsInt(), bytes.length - at);
            channel.writeInbound(Unpooled.copiedBuffer(bytes, at, count));
        }
        channel.finishAndReleaseAll();
        return decoded;
    }

    @Provide
    Arbitrary<List<Integer>> sizes() {
        return Arbitraries.of(0, 9000, Frame.MAX_PAYLOAD_BYTES, 2 * Frame.MAX_PAYLOAD_BYTES)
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

    @Property(tries = 60)
    void whatIsQueuedIsDecodedHoweverTheBytesAreCut(@ForAll("sizes") List<Integer> sizes, @ForAll long seed)
            throws IOException {
        Random random = new Random(seed);
        EmbeddedChannel sender = new EmbeddedChannel(new MessageEncoder());
        List<Object> expected = new ArrayList<>();
        for (int size : sizes) {
            byte[] message = new byte[size];
            random.nextBytes(message);
            int cut = random.nextInt(size + 1);
            sender.writeOutbound(
                    Unpooled.wrappedBuffer(Arrays.copyOf(message, cut), Arrays.copyOfRange(message, cut, size)),
                    Frame.HEARTBEAT);
            expected.addAll(List.of(ByteBuffer.wrap(message), Frame.HEARTBEAT));
        }
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        for (ByteBuf bytes = sender.readOutbound(); bytes != null; bytes = sender.readOutbound()) {
            bytes.readBytes(wire, bytes.readableBytes()).release();
        }
        assertThat(decode(wire.toByteArray(), () -> 1 + random.nextInt(1 << random.nextInt(20))))
                .isEqualTo(expected);
    }

    @Property(tries = 300)
    void junkMeansTheSameHoweverItIsCut(@ForAll("junk") byte[] junk, @ForAll @IntRange(min = 1, max = 7) int piece) {
        assertThat(decode(junk, () -> piece)).isEqualTo(decode(junk, () -> junk.length));
    }

    @ParameterizedTest
    @CsvSource({
        "00000000, unknown kind",
        "09000010, unknown kind",
        "01040001, a frame of 262145 bytes; the limit is 262144",
        "0200000411000001, a message of 285212673 bytes",
        "02000004ffffffff, a message of 4294967295 bytes",
        "0300000100, unexpected PART",
        "020000040000000203000003000000, unexpected PART",
        "020000040000000201000000, unexpected MESSAGE",
        "0400000100, unexpected HEARTBEAT"
    })
    void badFramesAreNamed(String hex, String words) {
        assertThat(decode(HexFormat.of().parseHex(hex), () -> 64))
                .singleElement()
                .asString()
                .contains(words);
    }

    @Test
    void aLargeMessageGoesOutUncopied() {
        byte[] shared = new byte[Frame.MAX_PAYLOAD_BYTES + 1];
        EmbeddedChannel sender = new EmbeddedChannel(new MessageEncoder());
        sender.writeOutbound(Unpooled.wrappedBuffer(Endpoint.EMPTY, shared));
        assertThat(sender.outboundMessages())
                .map(ByteBuf.class::cast)
                .filteredOn(bytes -> bytes.array() == shared)
                .map(ByteBuf::readableBytes)
                .containsExactly(Frame.MAX_PAYLOAD_BYTES, 1);
    }
}
