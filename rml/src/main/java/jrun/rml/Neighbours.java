package jrun.rml;

import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An endpoint's links, by the name at the other end. */
final class Neighbours {
    private final Map<Integer, Link> links = new HashMap<>();
    private final Listener listener;

    Neighbours(Listener listener) {
        this.listener = listener;
    }

    /** Returns false, having closed the link, if its peer has one already. */
    boolean add(Link link) {
        int peer = link.peer();
        if (links.putIfAbsent(peer, link) != null) {
            link.close();
            return false;
        }
        link.start(new Link.Receiver() {
            @Override
            public void onMessage(byte[] message) {
                try {
                    listener.onMessage(peer, message);
                } catch (ProtocolException e) {
                    link.close();
                    onLost(new Link.Loss("it broke the protocol: " + e.getMessage(), Duration.ZERO));
                }
            }

            @Override
            public void onLost(Link.Loss loss) {
                links.remove(peer);
                listener.onLost(peer, loss);
            }
        });
        return true;
    }

    boolean has(int peer) {
        return links.containsKey(peer);
    }

    List<Integer> names() {
        return new ArrayList<>(links.keySet());
    }

    /** A message for a lost neighbour is dropped: its source sends it again if its target is adopted. */
    void send(int peer, byte[] head, byte[] body) {
        Link link = links.get(peer);
        if (link != null) {
            link.send(head, body);
        }
    }

    void close(int peer) {
        Link link = links.remove(peer);
        if (link != null) {
            link.close();
        }
    }

    void pause(Runnable sent) {
        Runnable oneSent = Countdown.of(links.size() + 1, sent);
        for (Link link : links.values()) {
            link.pause(oneSent);
        }
        oneSent.run();
    }

    void resume() {
        for (Link link : links.values()) {
            link.resume();
        }
    }

    interface Listener {
        void onMessage(int peer, byte[] message) throws ProtocolException;

        void onLost(int peer, Link.Loss loss);
    }
}
