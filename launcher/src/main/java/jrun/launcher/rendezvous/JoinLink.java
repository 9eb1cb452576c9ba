package jrun.launcher.rendezvous;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import jrun.protocol.json.Json;
import jrun.rml.Link;

/** A link that carries {@link JoinMessage}s. */
record JoinLink(Link link) {
    private static final byte[] NO_HEAD = {};

    void start(Consumer<JoinMessage> messages, Consumer<String> lost) {
        link.start(new Link.Receiver() {
            @Override
            public void onMessage(byte[] message) {
                try {
                    messages.accept(Json.fromMessage(JoinMessage.class, ByteBuffer.wrap(message)));
                } catch (ProtocolException e) {
                    link.close();
                    lost.accept("it is another release of jrun");
                }
            }

            @Override
            public void onLost(Link.Loss loss) {
                lost.accept(loss.reason());
            }
        });
    }

    void send(JoinMessage message) {
        link.send(NO_HEAD, Json.toMessage(message));
    }

    void closeWith(int status, String text) {
        send(new JoinMessage.Over(status, text));
        link.close();
    }
}
