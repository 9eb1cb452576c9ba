package jrun.oob;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.net.Attempt;
import jrun.net.Contact;

/** Makes {@link Link}s for one named endpoint. Every callback runs on the owner's thread. */
public interface Network extends AutoCloseable {
    /**
     * Starts listening, and hands over each link whose peer has passed the handshake.
     *
     * @return the port
     * @throws IOException with a message fit for the user, if no port is free
     */
    int listen(Consumer<Link> accepted) throws IOException;

    /**
     * Races the peer's addresses; the first to pass the handshake wins.
     *
     * @param likely addresses known to have reached this host, which are tried first
     */
    void dial(Contact peer, List<InetAddress> likely, DialListener listener);

    /** Tries every address of the peer as far as its proof of identity, makes no link, and reports them all. */
    void probe(Contact peer, Consumer<List<Attempt>> done);

    /** Why callers could not be accepted, if that has happened: words for the report on a peer that never came. */
    default Optional<String> acceptFailure() {
        return Optional.empty();
    }

    /** Closes every link, as {@link Link#close} does, and stops all threads. Blocks, but not for long. */
    @Override
    void close();

    /** Hears how a dial goes: any number of failed attempts, then exactly one of the other two calls. */
    interface DialListener {
        default void onAttemptFailed(Attempt attempt) {}

        void onLinked(Link link);

        void onFailed(List<Attempt> attempts);
    }
}
