package mpi.internal.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import jrun.net.Secret;
import jrun.net.Tls;
import mpi.internal.data.Region;
import org.junit.jupiter.api.Test;

class ReplayBufferTest {
    /** One write through TLS is several system calls, so the peer may have part of one that has failed. */
    @Test
    void thePeerMayAcknowledgeWhatAFailedWriteHadTaken() throws IOException {
        Tls tls = new Tls(Secret.generate(), Tls.Cipher.AES_128_GCM);
        InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(loopback);
                SocketChannel dialed = SocketChannel.open(server.getLocalAddress());
                SocketChannel accepted = server.accept()) {
            dialed.configureBlocking(false);
            accepted.configureBlocking(false);
            TlsSocket near = new TlsSocket(dialed, tls.forDialer(0, 1));
            shakeHands(near, new TlsSocket(accepted, tls.forListener(0, 1)));
            ReplayBuffer buffer = new ReplayBuffer(new ChunkPool());
            Header frame = new Header();
            frame.length = StreamFormat.MAX_PAYLOAD;
            buffer.append(frame, Region.allocate(frame.length), 0, 0);

            dialed.shutdownOutput();
            assertThatIOException().isThrownBy(() -> buffer.writeTo(near));
            buffer.acknowledge(1000);

            assertThat(buffer.acknowledged()).isEqualTo(1000);
        }
    }

    private static void shakeHands(TlsSocket near, TlsSocket far) {
        ByteBuffer firstByte = ByteBuffer.allocate(1);
        await().pollInSameThread().until(() -> {
            near.read(ByteBuffer.allocate(1));
            near.write(firstByte);
            return far.read(ByteBuffer.allocate(1)) > 0;
        });
    }
}
