package jrun.oob;

import static jrun.oob.Endpoint.LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import jrun.net.Handshake;
import org.junit.jupiter.api.Test;

class StrangersTest extends NetworkFixture {
    private Endpoint withQueuesOf(int queueLength) {
        return keep(new Endpoint(Endpoint.config(0, LONG, LONG, LONG), queueLength));
    }

    @Test
    void junkAndReplaysAreDroppedWithoutALink() throws Exception {
        Endpoint listener = endpoint(0);
        InetSocketAddress address = listener.listen();
        RawPeer junk = connect(address);
        junk.writeHeader(Frame.MESSAGE, 0xffffff);
        assertThat(junk.awaitHangUp()).isZero();

        Handshake.Dialer overheard = new Handshake.Dialer(Endpoint.SECRET, 9, 0);
        ByteBuffer proof = connect(address).greet(overheard);
        RawPeer replay = connect(address);
        replay.write(overheard.hello());
        replay.read(60);
        replay.write(proof);
        assertThat(replay.awaitHangUp()).isZero();

        connect(address).authenticate(1);
        assertThat(listener.nextLink().link.peer()).isEqualTo(1);
    }

    @Test
    void idleCallersAreShedOldestFirstAndNeverPushOutOneThatSpoke() throws Exception {
        Endpoint listener = withQueuesOf(2);
        InetSocketAddress address = listener.listen();
        RawPeer slow = connect(address);
        ByteBuffer proof = slow.greet(new Handshake.Dialer(Endpoint.SECRET, 1, 0));
        RawPeer oldest = connect(address);
        RawPeer younger = connect(address);
        connect(address);
        assertThat(oldest.awaitHangUp()).isZero();
        younger.authenticate(2);
        assertThat(listener.nextLink().link.peer()).isEqualTo(2);
        slow.write(proof);
        assertThat(listener.nextLink().link.peer()).isEqualTo(1);
    }

    @Test
    void aCrowdMuchLargerThanTheQueuesAllGetsThroughOnce() throws Exception {
        Endpoint listener = withQueuesOf(16);
        InetSocketAddress address = listener.listen();
        Endpoint dialer = endpoint(1);
        int crowd = 100;
        for (int i = 0; i < crowd; i++) {
            dialer.dial(0, address);
        }
        for (int i = 0; i < crowd; i++) {
            dialer.nextLink().send(Endpoint.EMPTY);
        }
        for (int i = 0; i < crowd; i++) {
            assertThat(Endpoint.next(listener.nextLink().messages)).isEmpty();
        }
        assertThat(listener.linked).isEmpty();
    }
}
