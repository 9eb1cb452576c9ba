package jrun.protocol;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Optional;
import jrun.protocol.json.Json;
import jrun.rml.Names;
import jrun.rml.Rml;
import jrun.rml.Tree;

/** An rml endpoint that speaks in {@link Message}s. One that has been sent must not change, down to its arrays. */
public record Messenger(Rml<Tag> rml, LocalMessages local) {
    public static final int LAUNCHER = Tree.ROOT;

    public void send(int target, Message message) {
        rml.send(target, Tag.of(message.getClass()), encode(message, local.reaches(target)));
    }

    public void report(Message message) {
        send(LAUNCHER, message);
    }

    public void broadcast(Names targets, Message message) {
        boolean staysHere =
                targets.size() == 1 && local.reaches(targets.toList().get(0));
        rml.broadcast(targets, Tag.of(message.getClass()), encode(message, staysHere));
    }

    public <M extends Message> void receiveAlways(Class<M> family, Handler<M> handler) {
        rml.receiveAlways(
                Rml.ANY_SOURCE,
                Tag.of(family),
                (from, payload) -> handler.onMessage(from, decode(family, from, payload)));
    }

    private byte[] encode(Message message, boolean staysHere) {
        return staysHere ? local.put(message) : Json.toMessage(message);
    }

    private <M> M decode(Class<M> family, int source, ByteBuffer payload) {
        Optional<Message> kept = local.take(source, payload);
        try {
            return kept.isPresent() ? family.cast(kept.get()) : Json.fromMessage(family, payload);
        } catch (ProtocolException e) {
            throw new IllegalStateException("a peer that proved to be this release sent " + e.getMessage(), e);
        }
    }

    /** Takes the messages of one family. */
    public interface Handler<M> {
        void onMessage(int source, M message);
    }
}
