package jrun.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest {
    private final Secret secret = Secret.generate();

    @ParameterizedTest
    @CsvSource({"AES_128_GCM, TLS_AES_128_GCM_SHA256", "CHACHA20_POLY1305, TLS_CHACHA20_POLY1305_SHA256"})
    void peersWithOneSecretAgreeAndBothProveThemselves(Tls.Cipher cipher, String suite) throws IOException {
        SSLEngine dialer = new Tls(secret, cipher).forDialer(3, 0);
        SSLEngine listener = new Tls(secret, cipher).forListener(3, 0);

        shakeHands(dialer, listener);

        assertThat(dialer.getSession().getProtocol()).isEqualTo("TLSv1.3");
        assertThat(dialer.getSession().getCipherSuite()).isEqualTo(suite);
        assertThat(listener.getSession().getPeerCertificates())
                .isEqualTo(dialer.getSession().getPeerCertificates());
    }

    @Test
    void anotherSecretIsRefused() throws IOException {
        SSLEngine dialer = new Tls(Secret.generate(), Tls.Cipher.AES_128_GCM).forDialer(3, 0);
        SSLEngine listener = new Tls(secret, Tls.Cipher.AES_128_GCM).forListener(3, 0);

        assertThatThrownBy(() -> shakeHands(dialer, listener)).isInstanceOf(SSLException.class);
    }

    @Test
    void aConnectionMeantForOtherNamesIsRefused() throws IOException {
        Tls tls = new Tls(secret, Tls.Cipher.AES_128_GCM);

        assertThatThrownBy(() -> shakeHands(tls.forDialer(3, 0), tls.forListener(4, 0)))
                .hasMessageContaining("application layer protocol");
    }

    private static void shakeHands(SSLEngine dialer, SSLEngine listener) throws SSLException {
        ByteBuffer up = ByteBuffer.allocate(1 << 16);
        ByteBuffer down = ByteBuffer.allocate(1 << 16);
        for (int turn = 0; turn < 30; turn++) {
            step(dialer, down, up);
            step(listener, up, down);
        }
        assertThat(listener.getHandshakeStatus()).isEqualTo(HandshakeStatus.NOT_HANDSHAKING);
    }

    private static void step(SSLEngine engine, ByteBuffer in, ByteBuffer out) throws SSLException {
        engine.wrap(ByteBuffer.allocate(0), out);
        engine.unwrap(in.flip(), ByteBuffer.allocate(1 << 16));
        in.compact();
        for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
            task.run();
        }
    }
}
