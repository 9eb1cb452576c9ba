package jrun.oob;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.net.Attempt;
import jrun.net.Contact;
import jrun.net.Race;

/** Makes {@link Connection}s for one named endpoint. Every callback runs on the owner's thread. */
public interface Network extends AutoCloseable {
    /**
     * Starts listening, and hands over each connection whose peer has passed the handshake.
     *
     * @return the port
     * @throws IOException with a message fit for the user, if no port is free
     */
    int listen(Consumer<Connection> accepted) throws IOException;

    /**
     * Races the peer's addresses; the first to pass the handshake wins.
     *
     * @param likely addresses known to have reached this host, which are tried first
     * @return what ends the dial early; the listener may still hear what was on its way to it
     */
    Runnable dial(Contact peer, List<InetAddress> likely, Race.Retry retry, DialListener listener);

    /** Tries every address of the peer with large packets too, makes no connection, and reports them all. */
    void probe(Contact peer, Consumer<List<Attempt>> done);

    /** Why callers could not be accepted, if that has happened: words for the report on a peer that never came. */
    default Optional<String> acceptFailure() {
        return Optional.empty();
    }

    /** Closes every connection, as {@link Connection#close} does, and stops all threads. Blocks, but not for long. */
    @Override
    void close();

    /** Hears how a dial goes: any number of failed attempts, then exactly one of the other two calls. */
    interface DialListener {
        default void onAttemptFailed(Attempt attempt) {}

        void onConnected(Connection connection);

        void onFailed(List<Attempt> attempts);
    }
}
