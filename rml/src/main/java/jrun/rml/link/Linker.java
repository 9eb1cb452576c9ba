package jrun.rml.link;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import jrun.net.Attempt;
import jrun.net.Contact;
import jrun.net.Race;
import jrun.oob.Connection;
import jrun.oob.LinkTiming;
import jrun.oob.Network;
import jrun.oob.Receipt;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import jrun.rml.Link;
import jrun.rml.Tree;
import jrun.rml.link.DialingLink.Route;
import org.jspecify.annotations.Nullable;

/** Makes one endpoint's {@link Link}s out of a network's connections. All but {@link #listen} is for the loop. */
public final class Linker {
    /** The least time for which an endpoint that has lost its parent tries to reach the root. */
    public static final Duration LEAST_TIME_TO_RETURN = Duration.ofSeconds(3);

    private static final Duration GREETING_DEADLINE = Duration.ofSeconds(30);

    private final Network network;
    private final LinkTiming timing;
    private final EventLoop loop;

    /** Each caller's latest, even if it has ended, so that a link that is over cannot be called back to life. */
    private final Map<Integer, ListeningLink> accepted = new HashMap<>();

    private int linksDialed;
    private @Nullable ToRoot toRoot;

    private record ToRoot(Route route, DialingLink link) {}

    /** Hears how a dial goes: any number of failed attempts, then exactly one of the other two calls. */
    public interface Caller {
        default void onAttemptFailed(Attempt attempt) {}

        void onLinked(Link link);

        void onFailed(List<Attempt> attempts);
    }

    public Linker(Network network, LinkTiming timing, EventLoop loop) {
        this.network = network;
        this.timing = timing;
        this.loop = loop;
    }

    /** As {@link Network#listen}, for new links. A connection that carries on an old one goes to that. */
    public int listen(Consumer<Link> taker) throws IOException {
        return network.listen(connection -> connection.start(new Newcomer(connection, taker)));
    }

    /**
     * Makes the first link, and keeps trying addresses that do not answer until the dial's deadline.
     *
     * @param alive whether something beside the link says that the root's process is alive
     */
    public void dialRoot(Contact root, List<InetAddress> likely, BooleanSupplier alive, Caller caller) {
        dial(new Route(root, timing.timeout(), alive), likely, Race.Retry.IF_UNREACHED, caller);
    }

    /** This link is given up early, so that the root is asked to adopt this endpoint before it is told to drop it. */
    public void dialParent(Contact parent, Caller caller) {
        Duration early = timing.timeout().minus(timing.ticks(LinkTiming.SKEW_TICKS));
        Duration patience = Collections.max(List.of(early, timing.timeout().dividedBy(2)));
        dial(new Route(parent, patience, () -> false), List.of(), Race.Retry.IF_BUSY, caller);
    }

    /** A new link to the root, which is lost unless it finds a connection within this time. */
    public Link returnToRoot(Duration time) {
        ToRoot first = Objects.requireNonNull(toRoot);
        DialingLink link = new DialingLink(++linksDialed, first.route, first.link.reached(), network, timing, loop);
        Duration allowed = Collections.max(List.of(time, LEAST_TIME_TO_RETURN));
        link.startHealing(timing.ticksIn(timing.timeout().minus(allowed)));
        return link;
    }

    public void probe(Contact peer, Consumer<List<Attempt>> done) {
        network.probe(peer, done);
    }

    private void dial(Route route, List<InetAddress> likely, Race.Retry retry, Caller caller) {
        network.dial(route.peer(), likely, retry, new Network.DialListener() {
            @Override
            public void onAttemptFailed(Attempt attempt) {
                caller.onAttemptFailed(attempt);
            }

            @Override
            public void onConnected(Connection connection) {
                DialingLink link =
                        new DialingLink(++linksDialed, route, connection.remoteAddress(), network, timing, loop);
                if (link.peer() == Tree.ROOT) {
                    toRoot = new ToRoot(route, link);
                }
                link.connect(connection);
                caller.onLinked(link);
            }

            @Override
            public void onFailed(List<Attempt> attempts) {
                caller.onFailed(attempts);
            }
        });
    }

    /** A connection that has been accepted. Its greeting says which link it is for, and that link then hears it. */
    private final class Newcomer implements Connection.Receiver {
        private final Connection connection;
        private final Consumer<Link> taker;
        private final Timer deadline;
        private Connection.@Nullable Receiver link;

        Newcomer(Connection connection, Consumer<Link> taker) {
            this.connection = connection;
            this.taker = taker;
            this.deadline = loop.schedule(GREETING_DEADLINE, connection::abort);
        }

        @Override
        public void onReceipt(Receipt receipt) {
            if (link != null) {
                link.onReceipt(receipt);
                return;
            }
            deadline.cancel();
            ListeningLink known = accepted.get(connection.peer());
            if (known == null || receipt.link() > known.number()) {
                replace(known, receipt);
            } else if (receipt.link() == known.number()
                    && receipt.connection() > known.connectionNumber()
                    && !known.hasEnded()) {
                join(known, receipt);
            } else {
                connection.close();
            }
        }

        private void replace(@Nullable ListeningLink old, Receipt greeting) {
            if (old != null) {
                old.lose("it has made a new link");
            }
            ListeningLink fresh = new ListeningLink(connection.peer(), greeting.link(), timing, loop);
            accepted.put(connection.peer(), fresh);
            join(fresh, greeting);
            taker.accept(fresh);
        }

        private void join(ListeningLink to, Receipt greeting) {
            link = to.use(connection, greeting.connection());
            link.onReceipt(greeting);
        }

        @Override
        public void onMessage(byte[] message) {
            if (link != null) {
                link.onMessage(message);
            } else {
                connection.close();
            }
        }

        @Override
        public void onSilence(boolean silent) {
            if (link != null) {
                link.onSilence(silent);
            }
        }

        @Override
        public void onPause(boolean paused) {
            if (link != null) {
                link.onPause(paused);
            }
        }

        @Override
        public void onEnded(Connection.Ending ending, String reason) {
            deadline.cancel();
            if (link != null) {
                link.onEnded(ending, reason);
            }
        }
    }
}
