package jrun.protocol;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import jrun.protocol.json.Json;
import jrun.rml.Names;
import jrun.rml.Rml;
import jrun.rml.Tree;

/** An rml endpoint that speaks in {@link Message}s. */
public record Messenger(Rml<Tag> rml) {
    public static final int LAUNCHER = Tree.ROOT;

    public void send(int target, Message message) {
        rml.send(target, Tag.of(message.getClass()), Json.toMessage(message));
    }

    public void report(Message message) {
        send(LAUNCHER, message);
    }

    public void broadcast(Names targets, Message message) {
        rml.broadcast(targets, Tag.of(message.getClass()), Json.toMessage(message));
    }

    public <M extends Message> void receiveAlways(Class<M> family, Handler<M> handler) {
        rml.receiveAlways(
                Rml.ANY_SOURCE, Tag.of(family), (from, payload) -> handler.onMessage(from, decode(family, payload)));
    }

    private static <M> M decode(Class<M> family, ByteBuffer payload) {
        try {
            return Json.fromMessage(family, payload);
        } catch (ProtocolException e) {
            throw new IllegalStateException("a peer that proved to be this release sent " + e.getMessage(), e);
        }
    }

    /** Takes the messages of one family. */
    public interface Handler<M> {
        void onMessage(int source, M message);
    }
}
