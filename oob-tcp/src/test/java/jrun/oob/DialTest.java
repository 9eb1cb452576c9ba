package jrun.oob;

import static jrun.oob.Endpoint.LONG;
import static jrun.oob.Endpoint.next;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import jrun.net.Attempt;
import jrun.net.Attempt.Outcome;
import jrun.net.Handshake;
import jrun.net.PortRange;
import jrun.net.Secret;
import org.junit.jupiter.api.Test;

class DialTest extends NetworkFixture {
    /** A port that is ours, and on which nothing listens. */
    private InetSocketAddress refusing() throws Exception {
        Socket holder = keep(new Socket());
        holder.bind(Endpoint.loopback(0));
        return Endpoint.loopback(holder.getLocalPort());
    }

    private InetSocketAddress anotherJob() throws Exception {
        return endpoint(new OobConfig(
                        0, Secret.generate(), PortRange.ANY, true, LONG, LONG, new LinkTiming(LONG), false))
                .listen();
    }

    @Test
    void theGoodAddressWinsAmongDeadOnesAndMakesOneLink() throws Exception {
        Endpoint listener = endpoint(0);
        InetSocketAddress good = listener.listen();
        Endpoint dialer = endpoint(1);
        dialer.dial(0, addressOf(server()), refusing(), anotherJob(), good);
        dialer.nextLink().send(new byte[] {42});
        assertThat(next(listener.nextLink().messages)).containsExactly(42);
        assertThat(listener.linked).isEmpty();
    }

    @Test
    void aFailedDialExplainsEveryAddress() throws Exception {
        ServerSocket ssh = server();
        ServerSocket newer = server();
        Endpoint dialer = endpoint(1);
        dialer.dial(0, refusing(), anotherJob(), endpoint(5).listen(), addressOf(ssh), addressOf(newer));
        keep(new RawPeer(ssh.accept())).write(ByteBuffer.wrap("SSH-2.0\r\n".getBytes(StandardCharsets.UTF_8)));
        keep(new RawPeer(newer.accept())).write(ByteBuffer.wrap(new byte[] {'J', 'R', 'U', 'N', 0, 0, 0, 99}));
        List<Attempt> attempts = next(dialer.failedDials);
        assertThat(attempts)
                .map(attempt -> attempt.outcome() + " " + attempt.detail())
                .containsExactly(
                        "REFUSED ",
                        "WRONG_PEER another job",
                        "WRONG_PEER another name: peer 5 of this job, not 0",
                        "WRONG_PEER not jrun",
                        "VERSION_MISMATCH the peer speaks protocol version 99 and this jrun version "
                                + Handshake.VERSION);
        assertThat(attempts).map(Attempt::source).containsOnly("127.0.0.1");
        assertThat(dialer.failedAttempts).containsExactlyInAnyOrderElementsOf(attempts);
    }

    @Test
    void aPeerWithNoAddressFailsAtOnce() throws Exception {
        Endpoint dialer = endpoint(1);
        dialer.dial(0);
        assertThat(next(dialer.failedDials)).isEmpty();
    }

    @Test
    void aDialerShedAtItsProofDialsAgainAndLosesNoEarlyMessage() throws Exception {
        ServerSocket server = server();
        Endpoint dialer = endpoint(1);
        dialer.dial(0, addressOf(server));
        for (boolean shed : new boolean[] {true, false}) {
            try (RawPeer raw = new RawPeer(server.accept())) {
                Handshake handshake = new Handshake.Listener(Endpoint.SECRET, 0);
                raw.write(((Handshake.Challenge) raw.step(handshake)).reply());
                ByteBuffer welcome = ((Handshake.Established) raw.step(handshake)).reply();
                if (!shed) {
                    raw.write(ByteBuffer.allocate(5)
                            .put(welcome)
                            .putInt(Frame.MESSAGE.header(0))
                            .flip());
                }
            }
        }
        assertThat(next(dialer.nextLink().messages)).isEmpty();
        assertThat(dialer.failedAttempts).map(Attempt::outcome).containsExactly(Outcome.CLOSED);
    }

    @Test
    void aProbeReportsEveryAddressAndMakesNoLink() throws Exception {
        Endpoint listener = endpoint(0);
        InetSocketAddress good = listener.listen();
        Endpoint dialer = endpoint(1);
        assertThat(dialer.probe(0, good, refusing(), good))
                .map(Attempt::outcome)
                .containsExactly(Outcome.CONNECTED, Outcome.REFUSED, Outcome.CONNECTED);
        endpoint(2).dial(0, good);
        assertThat(listener.nextLink().link.peer()).isEqualTo(2);
    }
}
