package jrun.rml.link;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import jrun.net.Addresses;
import jrun.net.Attempt;
import jrun.net.Attempt.Outcome;
import jrun.net.Contact;
import jrun.net.Race;
import jrun.oob.Connection;
import jrun.oob.LinkTiming;
import jrun.oob.Network;
import jrun.oob.Receipt;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;

/** The end of a link that made the call, and that dials again whenever it cannot hear its peer. */
final class DialingLink extends DurableLink {
    private static final int RESTS_PER_TIMEOUT = 3;

    private final Network network;
    private final Route route;

    /** The addresses at which connections have carried nothing, since all were last tried. */
    private final Set<InetSocketAddress> stalled = new HashSet<>();

    private InetSocketAddress reached;
    private @Nullable Redial redial;
    private boolean caughtUp = true;
    private boolean hungUp;
    private String breakage = "it refuses connections";

    /** Set from a silence until the peer answers, since TCP's back-off may end much sooner in one direction. */
    private boolean mayBeOneWay;

    /** Set while new connections pass the handshake and then carry nothing. It describes their MTU. */
    private @Nullable String stall;

    /**
     * How to reach a peer, and how long to try.
     *
     * @param vouchedFor whether something beside the link says that the peer's process is alive
     */
    record Route(Contact peer, Duration patience, BooleanSupplier vouchedFor) {}

    /** @param reached the address at which the peer has last answered */
    DialingLink(
            int number, Route route, InetSocketAddress reached, Network network, LinkTiming timing, EventLoop loop) {
        super(route.peer.name(), number, timing, loop);
        this.route = route;
        this.reached = reached;
        this.network = network;
    }

    void connect(Connection connection) {
        int next = connectionNumber() + 1;
        reached = connection.remoteAddress();
        caughtUp = next == 0;
        mayBeOneWay = false;
        connection.start(use(connection, next));
    }

    InetSocketAddress reached() {
        return reached;
    }

    @Override
    void onReachable(boolean reachable) {
        if (reachable && mayBeOneWay && !hasEnded()) {
            // A link that has not caught up has asked already, or will once it is greeted.
            if (caughtUp) {
                sendReceipt(Receipt.Kind.CAUGHT_UP);
            }
        } else if (reachable && redial != null) {
            redial.cancel();
            redial = null;
        } else if (!reachable && redial == null) {
            redial = new Redial();
            redial.start();
        }
    }

    @Override
    void onSilent(Connection connection) {
        mayBeOneWay = true;
        stall = caughtUp ? null : connection.describeMtu();
        if (!caughtUp && stalled.add(reached) && stalled.containsAll(route.peer.addresses())) {
            stalled.retainAll(Set.of(reached));
        }
    }

    @Override
    void onBroken(boolean byHangUp, String reason) {
        hungUp = byHangUp;
        breakage = reason;
    }

    @Override
    void onGreeted() {
        sendReceipt(Receipt.Kind.CAUGHT_UP);
    }

    @Override
    void onCaughtUp() {
        caughtUp = true;
        mayBeOneWay = false;
        stall = null;
        onHeard();
    }

    @Override
    boolean isCaughtUp() {
        return caughtUp;
    }

    @Override
    long patienceTicks() {
        return timing.ticksIn(route.patience);
    }

    @Override
    String describeSilence() {
        return stall == null
                ? super.describeSilence()
                : "small packets reach " + Addresses.format(reached) + " and large ones vanish"
                        + (stall.isEmpty() ? "" : "; " + stall)
                        + ", and something on the way may have a smaller MTU";
    }

    /** One race for a new connection, for as long as one is wanted. */
    private final class Redial implements Network.DialListener {
        private Runnable stopDial = () -> {};
        private Timer rest = Timer.NONE;
        private boolean cancelled;

        void start() {
            // After a stall, an address that has had none has the better chance.
            List<InetAddress> likely = route.peer.addresses().stream()
                    .filter(address -> stall == null ? address.equals(reached) : !stalled.contains(address))
                    .map(InetSocketAddress::getAddress)
                    .toList();
            stopDial = network.dial(route.peer, likely, Race.Retry.ALWAYS, this);
        }

        void cancel() {
            cancelled = true;
            rest.cancel();
            stopDial.run();
        }

        @Override
        public void onConnected(Connection connection) {
            if (cancelled) {
                connection.abort();
            } else {
                connect(connection);
            }
        }

        /** Other addresses may belong to anyone, so only the one that has worked says anything about the peer. */
        @Override
        public void onAttemptFailed(Attempt attempt) {
            if (cancelled || !attempt.target().equals(Addresses.format(reached))) {
                return;
            }
            stall = null;
            Outcome outcome = attempt.outcome();
            boolean nobodyThere = outcome == Outcome.REFUSED || outcome == Outcome.WRONG_PEER;
            // A firewall can reset and refuse just as a host does whose process has died, but it does not hang up.
            if (nobodyThere && !isConnected() && (hungUp || !route.vouchedFor.getAsBoolean())) {
                lose(breakage);
            } else if (outcome == Outcome.SILENT && isPeerPaused()) {
                // Each call stays in the stopped process's backlog, so they are few.
                restartPatience();
                stopDial.run();
                rest.cancel();
                rest = loop.schedule(route.patience.dividedBy(RESTS_PER_TIMEOUT), this::start);
            }
        }

        @Override
        public void onFailed(List<Attempt> attempts) {
            // It was cancelled, or the peer has no address. The link's own deadline decides.
        }
    }
}
