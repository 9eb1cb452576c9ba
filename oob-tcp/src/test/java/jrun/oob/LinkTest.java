package jrun.oob;

import static jrun.oob.Endpoint.EMPTY;
import static jrun.oob.Endpoint.LONG;
import static jrun.oob.Endpoint.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import jrun.oob.Endpoint.Peer;
import org.junit.jupiter.api.Test;

class LinkTest extends NetworkFixture {
    private static final int MIB = 1 << 20;

    private record Pair(Endpoint listener, Peer atListener, Endpoint dialer, Peer atDialer) {}

    private Pair pair() throws Exception {
        Endpoint listener = endpoint(0);
        Endpoint dialer = endpoint(7);
        dialer.dial(0, listener.listen());
        return new Pair(listener, listener.nextLink(), dialer, dialer.nextLink());
    }

    @Test
    void messagesOfEverySizeArriveWholeAndInOrderBothWays() throws Exception {
        Pair pair = pair();
        assertThat(pair.atListener().link.peer()).isEqualTo(7);
        assertThat(pair.atDialer().link.peer()).isZero();
        for (int size : new int[] {0, 1, 9000, Frame.MAX_PAYLOAD_BYTES + 1, Link.MAX_MESSAGE_BYTES}) {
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
    void anOversizedMessageIsRefused() throws Exception {
        Peer peer = pair().atDialer();
        assertThatThrownBy(() -> peer.use(link -> link.send(new byte[1], new byte[Link.MAX_MESSAGE_BYTES])))
                .hasMessageContaining("the limit is 50331648");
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
        pair.real().use(Link::close);
        assertThat(pair.raw().read(4).getInt()).isEqualTo(Frame.GOODBYE.header(0));
        pair.raw().writeHeader(Frame.MESSAGE, 0);
        pair.raw().writeHeader(Frame.GOODBYE, 0);
        assertThat(pair.raw().awaitHangUp()).isZero();
        assertThat(pair.real().messages).isEmpty();
    }

    @Test
    void aPeerThatDiesIsLostAfterItsLastMessage() throws Exception {
        RawPair pair = rawPair(LONG);
        pair.raw().writeHeader(Frame.MESSAGE, 0);
        pair.raw().close();
        assertThat(next(pair.real().losses)).isEqualTo("the connection closed unexpectedly");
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
    void aPeerThatDoesNotReadIsLostAtTheBound() throws Exception {
        RawPair pair = rawPair(LONG);
        byte[] shared = new byte[MIB];
        pair.real().use(link -> {
            for (int i = 0; i < 300; i++) {
                link.send(EMPTY, shared);
            }
        });
        assertThat(next(pair.real().losses)).contains("not keeping up", "128 MiB");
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
        pair.real().use(Link::resume);
        ByteBuffer frames = pair.raw().read(12);
        assertThat(new int[] {frames.getInt(), frames.getInt(), frames.getInt()})
                .containsExactly(Frame.MESSAGE.header(0), Frame.PAUSE.header(0), Frame.RESUME.header(0));
    }
}
