package jrun.launcher.simulation;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jrun.net.Attempt;
import jrun.net.Contact;
import jrun.net.Race;
import jrun.oob.Connection;
import jrun.oob.LinkTiming;
import jrun.oob.Network;
import jrun.oob.Network.DialListener;
import jrun.protocol.Messenger;
import jrun.rml.Link;
import jrun.rml.link.Linker;

/** A process as the network sees it, and all that can befall it there. */
final class Station implements Network {
    /** Only in a steady run: 10 Gbit/s. */
    private static final double NS_PER_BYTE = 0.8;

    private final int name;
    private final World world;
    private final VirtualLoop loop;
    private final Linker linker;
    private final Set<Wire> wires = new LinkedHashSet<>();
    private final Set<Station> unreachable = new HashSet<>();
    private final List<Runnable> whenOnline = new ArrayList<>();
    private final Set<byte[]> tapped = Collections.newSetFromMap(new IdentityHashMap<>());
    private Consumer<Connection> acceptor = Connection::close;
    private Consumer<byte[]> tap = message -> {};
    private boolean firewalled;
    private int outages;
    private int largestMessage = Integer.MAX_VALUE;
    private long messagesHandled;
    private long messagesSent;
    private long bytesSent;
    private long busyUntilNs;
    private int mostLinks;

    Station(int name, World world) {
        this.name = name;
        this.world = world;
        this.loop = new VirtualLoop(world.scheduler());
        this.linker = new Linker(this, new LinkTiming(world.settings().heartbeatTimeout()), loop);
        loop.whenThawed(this::onChanged);
        world.stations().put(name, this);
    }

    int name() {
        return name;
    }

    VirtualLoop loop() {
        return loop;
    }

    Linker linker() {
        return linker;
    }

    InetSocketAddress address() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 1 + name % 65_535);
    }

    Contact contact() {
        return new Contact(name, List.of(address()));
    }

    int openLinks() {
        return wires.size();
    }

    /** Sent and received. */
    long messagesHandled() {
        return messagesHandled;
    }

    long messagesSent() {
        return messagesSent;
    }

    /** On links, and to the login that has started it. */
    long bytesSent() {
        return bytesSent;
    }

    int mostLinks() {
        return mostLinks;
    }

    /** When the last of what it has been given to send will have left. */
    long sentAllAtNs() {
        return Math.max(busyUntilNs, world.scheduler().nowNs());
    }

    void onSaid(int bytes) {
        messagesSent++;
        bytesSent += bytes;
        if (world.scheduler().isSteady()) {
            busyUntilNs = sentAllAtNs() + (long) (bytes * NS_PER_BYTE);
        }
    }

    boolean isCutOff() {
        return outages > 0;
    }

    boolean isFirewalled() {
        return firewalled;
    }

    boolean reaches(Station other) {
        return !isCutOff() && !other.isCutOff() && !unreachable.contains(other) && !other.unreachable.contains(this);
    }

    int largestMessage() {
        return largestMessage;
    }

    /** Shows {@code listener} the payload of each message that starts here, once however often it is sent. */
    void tap(Consumer<byte[]> listener) {
        tap = listener;
    }

    /** From now on calls to this station vanish. Its own calls still get out. */
    void raiseFirewall() {
        firewalled = true;
    }

    /** From now on a larger message blocks its connection, to or from this station. */
    void loseMessagesOver(int bytes) {
        largestMessage = bytes;
    }

    void cutOff() {
        outages++;
        onChanged();
    }

    /** Undoes one {@link #cutOff}. */
    void reconnect() {
        outages--;
        onChanged();
        List<Runnable> waiting = List.copyOf(whenOnline);
        whenOnline.clear();
        waiting.forEach(this::whenOnline);
    }

    /** For what ssh carries, which an outage only delays. */
    void whenOnline(Runnable event) {
        if (isCutOff()) {
            whenOnline.add(event);
        } else {
            event.run();
        }
    }

    /** Only the path between these two fails, for good. */
    void partFrom(Station other) {
        unreachable.add(other);
        onChanged();
    }

    void resetConnections() {
        List.copyOf(wires).forEach(Wire::reset);
    }

    /** Only this end finds out at once. */
    void abortConnections() {
        List.copyOf(wires).forEach(Wire::resetHere);
    }

    void freeze() {
        loop.freeze();
        onChanged();
    }

    /** The kernel closes its sockets. */
    void kill() {
        loop.die();
        List.copyOf(wires).forEach(Wire::onKilled);
    }

    /** The process says its goodbyes and ends. */
    @Override
    public void close() {
        loop.die();
        List.copyOf(wires).forEach(Wire::close);
    }

    /** Hands over each new link that a caller makes. */
    void serve(Consumer<Link> taker) {
        try {
            linker.listen(taker);
        } catch (IOException e) {
            throw new AssertionError("a station can always listen", e);
        }
    }

    @Override
    public int listen(Consumer<Connection> accepted) {
        acceptor = accepted;
        return address().getPort();
    }

    @Override
    public Runnable dial(Contact peer, List<InetAddress> likely, Race.Retry retry, DialListener listener) {
        if (peer.name() != Messenger.LAUNCHER) {
            world.timeline().reach(Stage.LINKING);
        }
        Call call = new Call(world, this, world.stations().get(peer.name()), retry, listener);
        call.attempt();
        return call::cancel;
    }

    @Override
    public void probe(Contact peer, Consumer<List<Attempt>> done) {
        throw new UnsupportedOperationException("no job probes");
    }

    void accept(Connection connection) {
        acceptor.accept(connection);
    }

    void onOpened(Wire wire) {
        wires.add(wire);
        mostLinks = Math.max(mostLinks, wires.size());
    }

    void onClosed(Wire wire) {
        wires.remove(wire);
    }

    void onSent(byte[] head, byte[] body) {
        onSaid(head.length + body.length);
        messagesHandled++;
        // A message that is only relayed has its envelope in its body.
        if (name != Messenger.LAUNCHER && head.length > 0 && body.length > 0 && tapped.add(body)) {
            tap.accept(body);
        }
    }

    void onReceived() {
        messagesHandled++;
    }

    private void onChanged() {
        for (Wire wire : List.copyOf(wires)) {
            wire.onWorldChanged();
            wire.farEnd().onWorldChanged();
        }
    }
}
