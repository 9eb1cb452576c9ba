package jrun.api.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import jrun.api.internal.MpiState;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class WireTest {
    @Property(tries = 25)
    void messagesSurviveTheWireAndNoPrefixIsOne(
            @ForAll int a,
            @ForAll int b,
            @ForAll @StringLength(max = 20) String text,
            @ForAll @Size(max = 20) byte[] bytes)
            throws IOException {
        for (ToDaemon message : List.of(
                new ToDaemon.Join(a, b),
                new ToDaemon.Put(text, bytes),
                new ToDaemon.Fence(a),
                new ToDaemon.Get(a, b, text),
                new ToDaemon.HostOf(a, b),
                new ToDaemon.Mpi(a, b < 0),
                new ToDaemon.Send(Wire.OWN_JOB, a, bytes),
                new ToDaemon.Send(b, a, bytes),
                new ToDaemon.Spawn(
                        a,
                        List.of(
                                new MpiState.Program(
                                        b, List.of("app", text), new LinkedHashMap<>(Map.of(text, "value"))),
                                new MpiState.Program(a, List.of(text), new LinkedHashMap<>())),
                        text),
                new ToDaemon.Waiting(text, new int[] {a}, new int[] {b, a, b}),
                new ToDaemon.Connect(a, text),
                new ToDaemon.Disconnect(a, b),
                new ToDaemon.OwnId(a),
                new ToDaemon.Publish(a, text, bytes, a < b),
                new ToDaemon.Unpublish(a, text),
                new ToDaemon.Lookup(a, b, text),
                new ToDaemon.Abort(a, text))) {
            ByteBuffer body = Wire.encode(message).position(4);
            assertThat(Wire.decodeToDaemon(body.slice()))
                    .hasSameClassAs(message)
                    .usingRecursiveComparison()
                    .isEqualTo(message);
            ByteBuffer prefix = body.slice(4, Math.floorMod(a, body.remaining()));
            assertThatThrownBy(() -> Wire.decodeToDaemon(prefix)).isInstanceOf(ProtocolException.class);
        }
        for (ToRank message : List.of(
                new ToRank.Welcome(a, b, a ^ b),
                new ToRank.Refused(text),
                new ToRank.Answer(a, bytes),
                new ToRank.Answer(a, null),
                new ToRank.Failed(a, text),
                new ToRank.Deliver(Wire.OWN_JOB, a, bytes),
                new ToRank.Deliver(b, a, bytes),
                new ToRank.Other(a, b, a ^ b, text),
                new ToRank.Ended(a, b),
                new ToRank.Left(a, new int[] {b}),
                new ToRank.Finalized(new int[] {a, b}),
                new ToRank.Left(Wire.OWN_JOB, new int[] {a, b}))) {
            ByteBuffer body = Wire.encode(message).position(4);
            assertThat(Wire.decodeToRank(body.slice()))
                    .hasSameClassAs(message)
                    .usingRecursiveComparison()
                    .isEqualTo(message);
            ByteBuffer prefix = body.slice(4, Math.floorMod(a, body.remaining()));
            assertThatThrownBy(() -> Wire.decodeToRank(prefix)).isInstanceOf(ProtocolException.class);
        }
    }

    @Property
    void junkIsAMessageOrAProtocolError(@ForAll @IntRange(max = 18) int kind, @ForAll @Size(max = 16) byte[] junk) {
        ByteBuffer body =
                ByteBuffer.allocate(1 + junk.length).put((byte) kind).put(junk).flip();
        Throwable toDaemon = catchThrowable(() -> Wire.decodeToDaemon(body.slice()));
        Throwable toRank = catchThrowable(() -> Wire.decodeToRank(body.put(0, (byte) (64 + kind))));
        assertThat(new Throwable[] {toDaemon, toRank}).allMatch(e -> e == null || e instanceof ProtocolException);
    }

    @Property(tries = 50)
    void framesComeOutWholeHoweverTheStreamIsCut(
            @ForAll @Size(max = 8) List<@IntRange(max = 400_000) Integer> lengths, @ForAll Random random)
            throws IOException {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        List<ByteBuffer> sent = new ArrayList<>();
        for (int length : lengths) {
            byte[] packet = new byte[length];
            random.nextBytes(packet);
            sent.add(ByteBuffer.wrap(packet));
            stream.write(Wire.encode(new ToDaemon.Send(Wire.OWN_JOB, 0, packet)).array());
        }
        ReadableByteChannel channel = trickle(ByteBuffer.wrap(stream.toByteArray()), random);
        FrameReader reader = new FrameReader();
        List<ByteBuffer> received = new ArrayList<>();
        while (reader.fill(channel) >= 0) {
            for (ByteBuffer body = reader.next(); body != null; body = reader.next()) {
                received.add(ByteBuffer.wrap(((ToDaemon.Send) Wire.decodeToDaemon(body)).packet()));
            }
        }
        assertThat(received).isEqualTo(sent);
    }

    @Example
    void anOversizedFrameIsRefusedOnItsLengthAlone() throws IOException {
        FrameReader reader = new FrameReader();
        ByteBuffer header = ByteBuffer.allocate(4).putInt(0, Wire.MAX_FRAME_BYTES + 1);
        while (header.hasRemaining()) {
            reader.fill(trickle(header, new Random()));
        }
        assertThatThrownBy(reader::next).isInstanceOf(ProtocolException.class).hasMessageContaining("limit");
    }

    @Example
    void theWindowShrinksWithTheJob() {
        assertThat(List.of(Wire.window(1), Wire.window(64), Wire.window(100_000)))
                .containsExactly(4 << 20, 512 << 10, 16 << 10);
    }

    private static ReadableByteChannel trickle(ByteBuffer stream, Random random) {
        return new ReadableByteChannel() {
            @Override
            public int read(ByteBuffer into) {
                if (!stream.hasRemaining()) {
                    return -1;
                }
                int count = Math.min(
                        random.nextInt(1 << random.nextInt(19)), Math.min(into.remaining(), stream.remaining()));
                into.put(stream.slice(stream.position(), count));
                stream.position(stream.position() + count);
                return count;
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() {}
        };
    }
}
