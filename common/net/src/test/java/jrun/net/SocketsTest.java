package jrun.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketException;
import java.nio.channels.ServerSocketChannel;
import jrun.net.Attempt.Outcome;
import org.junit.jupiter.api.Test;

class SocketsTest {
    @Test
    void aFullRangeIsNamed() throws IOException {
        try (ServerSocketChannel taken = Sockets.listen(PortRange.ANY, true)) {
            PortRange range = PortRange.parse("" + taken.socket().getLocalPort());
            assertThatIOException()
                    .isThrownBy(() -> Sockets.listen(range, true))
                    .withMessageStartingWith("no port is free in " + range);
        }
    }

    @Test
    void listenersShareARange() throws IOException {
        PortRange range = PortRange.parse("21000-21099");
        try (ServerSocketChannel first = Sockets.listen(range, true);
                ServerSocketChannel second = Sockets.listen(range, true)) {
            assertThat(range.ports())
                    .contains(first.socket().getLocalPort(), second.socket().getLocalPort());
        }
    }

    @Test
    void failuresAreToldApart() {
        assertThat(Sockets.outcomeOf(new ConnectException("Connection timed out")))
                .isEqualTo(Outcome.TIMED_OUT);
        assertThat(Sockets.outcomeOf(new IOException(new SocketException("Network is unreachable"))))
                .isEqualTo(Outcome.NO_ROUTE);
        assertThat(Sockets.outcomeOf(new BindException("Cannot assign requested address")))
                .isEqualTo(Outcome.NO_ROUTE);
        assertThat(Sockets.outcomeOf(new SocketException("Too many open files")))
                .isEqualTo(Outcome.ERROR);
    }

    @Test
    void runningOutOfDescriptorsNamesTheLimit() {
        assertThat(Sockets.describe(new SocketException("Too many open files")))
                .matches("out of file descriptors \\(the limit is \\d+\\); raise `ulimit -n`");
    }
}
