package jrun.oob;

import static jrun.oob.Endpoint.EMPTY;
import static jrun.oob.Endpoint.LONG;
import static jrun.oob.Endpoint.next;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import jrun.net.PortRange;
import jrun.oob.Endpoint.Peer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest extends NetworkFixture {
    private static final int MIB = 1 << 20;

    private record Pair(Endpoint listener, Peer atListener, Endpoint dialer, Peer atDialer) {}

    private static OobConfig config(int name, boolean encrypt) {
        return new OobConfig(name, Endpoint.SECRET, PortRange.ANY, true, LONG, LONG, new LinkTiming(LONG), encrypt);
    }

    private Pair pair() throws Exception {
        return pair(false);
    }

    private Pair pair(boolean encrypt) throws Exception {
        Endpoint listener = endpoint(config(0, encrypt));
        Endpoint dialer = endpoint(config(7, encrypt));
        dialer.dial(0, listener.listen());
        return new Pair(listener, listener.nextLink(), dialer, dialer.nextLink());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void messagesOfEverySizeArriveWholeAndInOrderBothWays(boolean encrypt) throws Exception {
        Pair pair = pair(encrypt);
        assertThat(pair.atListener().link.peer()).isEqualTo(7);
        assertThat(pair.atDialer().link.peer()).isZero();
        for (int size : new int[] {0, 1, 9000, Frame.MAX_PAYLOAD_BYTES + 1, Connection.MAX_MESSAGE_BYTES}) {
            byte[] message = new byte[size];
            new SplittableRandom(size).nextBytes(message);
            byte[] head = Arrays.copyOf(message, Math.min(size, 5));
            byte[] body = Arrays.copyOfRange(message, head.length, size);
            pair.atDialer().use(link -> link.send(head, body));
            pair.atListener().send(next(pair.atListener().messages));
            assertThat(Arrays.mismatch(next(pair.atDialer().messages), message)).isEqualTo(-1);
        }
    }

    @Test
    void aReceiptArrivesAsItWasSent() throws Exception {
        Pair pair = pair();
        Receipt receipt = new Receipt(Receipt.Kind.CAUGHT_UP, 2, 3, 1L << 40);

        pair.atDialer().use(link -> link.send(receipt));

        assertThat(next(pair.atListener().receipts)).isEqualTo(receipt);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAbortIsNeitherAGoodbyeNorAHangUp(boolean encrypt) throws Exception {
        Pair pair = pair(encrypt);
        pair.atDialer().send(EMPTY);
        next(pair.atListener().messages);

        pair.atDialer().use(Connection::abort);

        assertThat(next(pair.atListener().endings)).isEqualTo(Connection.Ending.BROKEN);
    }

    @Test
    void closingTheNetworkDeliversWhatWasQueuedThoughThePeerKeepsTalking() throws Exception {
        Pair pair = pair();
        pair.atListener().use(link -> {
            for (int i = 0; i < 100; i++) {
                link.send(EMPTY, new byte[50_000]);
            }
        });
        pair.atDialer().use(link -> {
            for (int i = 0; i < 100; i++) {
                link.send(new byte[] {(byte) i}, new byte[50_000]);
            }
            pair.dialer().network.close();
        });
        assertThat(next(pair.atListener().losses)).isEqualTo("the peer closed the link");
        assertThat(pair.atListener().messages).hasSize(100);
        for (int i = 0; i < 100; i++) {
            assertThat(next(pair.atListener().messages)[0]).isEqualTo((byte) i);
        }
        assertThat(pair.atDialer().losses).isEmpty();
    }

    @Test
    void aClosedLinkSendsNothingMoreButStillAnswersAPause() throws Exception {
        Pair pair = pair();
        CountDownLatch sent = new CountDownLatch(2);
        pair.atDialer().use(link -> {
            link.close();
            link.send(EMPTY, EMPTY);
            link.pause(sent::countDown);
        });
        next(pair.atListener().losses);
        pair.dialer().network.close();
        pair.atDialer().use(link -> link.pause(sent::countDown));
        sent.await();
        assertThat(pair.atListener().messages).isEmpty();
    }

    @Test
    void aClosingLinkDeliversNothingThatCrossedItsGoodbye() throws Exception {
        RawPair pair = rawPair(LONG);
        pair.real().use(Connection::close);
        assertThat(pair.raw().nextHeader()).isEqualTo(Frame.GOODBYE.header(0));
        pair.raw().writeHeader(Frame.MESSAGE, 0);
        pair.raw().writeHeader(Frame.GOODBYE, 0);
        assertThat(pair.raw().awaitHangUp()).isZero();
        assertThat(pair.real().messages).isEmpty();
    }

    @Test
    void aPeerThatDiesIsLostAfterItsLastMessage() throws Exception {
        RawPair pair = rawPair(LONG);
        pair.raw().writeHeader(Frame.MESSAGE, 0);
        pair.raw().socket().shutdownOutput();
        assertThat(next(pair.real().losses)).isEqualTo("the connection closed unexpectedly");
        assertThat(pair.real().endings).containsExactly(Connection.Ending.HUNG_UP);
        assertThat(pair.real().messages).hasSize(1);
    }

    @Test
    void anOversizedFrameEndsTheLink() throws Exception {
        RawPair pair = rawPair(LONG);
        pair.raw().writeHeader(Frame.MESSAGE, MIB);
        assertThat(next(pair.real().losses))
                .isEqualTo("the peer broke the protocol with a frame of 1048576 bytes; the limit is 262144");
    }

    @Test
    void anEncryptingEndTakesNoFrameInClear() throws Exception {
        Endpoint listener = endpoint(config(0, true));
        RawPeer raw = connect(listener.listen());
        raw.authenticate(1);
        Peer real = listener.nextLink();

        raw.write(ByteBuffer.allocate(64).putInt(0, Frame.MESSAGE.header(60)));

        assertThat(next(real.losses)).contains("not an SSL/TLS record");
        assertThat(real.messages).isEmpty();
    }

    @Test
    void aPauseFollowsTheMessagesBeforeIt() throws Exception {
        RawPair pair = rawPair(LONG);
        CountDownLatch sent = new CountDownLatch(1);
        pair.real().use(link -> {
            link.send(EMPTY, EMPTY);
            link.pause(sent::countDown);
        });
        sent.await();
        pair.real().use(Connection::resume);
        RawPeer raw = pair.raw();
        assertThat(new int[] {raw.nextHeader(), raw.nextHeader(), raw.nextHeader()})
                .containsExactly(Frame.MESSAGE.header(0), Frame.PAUSE.header(0), Frame.RESUME.header(0));
    }
}
