package jrun.launcher.simulation;

import java.net.InetAddress;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jrun.net.Attempt;
import jrun.net.Contact;
import jrun.oob.Link;
import jrun.oob.Network;
import jrun.oob.Network.DialListener;
import jrun.protocol.Messenger;
import jrun.rml.EventLoop.Timer;

/** A process as the network sees it, and all that can befall it there. */
final class Station implements Network {
    private final int name;
    private final World world;
    private final VirtualLoop loop;
    private final Set<Wire> wires = new LinkedHashSet<>();
    private Consumer<Link> acceptor = Link::close;
    private Consumer<byte[]> tap = message -> {};
    private boolean firewalled;
    private boolean cutOff;
    private long messagesHandled;

    Station(int name, World world) {
        this.name = name;
        this.world = world;
        this.loop = new VirtualLoop(world.scheduler());
        world.stations().put(name, this);
    }

    int name() {
        return name;
    }

    VirtualLoop loop() {
        return loop;
    }

    Contact contact() {
        return new Contact(name, List.of());
    }

    int openLinks() {
        return wires.size();
    }

    /** Sent and received. */
    long messagesHandled() {
        return messagesHandled;
    }

    boolean isCutOff() {
        return cutOff;
    }

    boolean isAudible() {
        return !cutOff && loop.isAwake();
    }

    /** Shows {@code listener} the payload of each message that starts here. */
    void tap(Consumer<byte[]> listener) {
        tap = listener;
    }

    /** From now on calls to this station vanish. Its own calls still get out. */
    void raiseFirewall() {
        firewalled = true;
    }

    void cutOff() {
        cutOff = true;
        for (Wire wire : wires) {
            wire.watchForSilence();
            wire.farEnd().watchForSilence();
        }
    }

    void freeze() {
        loop.freeze();
        wires.forEach(wire -> wire.farEnd().watchForSilence());
    }

    /** The process ends, and the kernel closes its sockets. */
    @Override
    public void close() {
        loop.die();
        List.copyOf(wires).forEach(Wire::close);
    }

    @Override
    public int listen(Consumer<Link> accepted) {
        acceptor = accepted;
        return 1;
    }

    @Override
    public void dial(Contact peer, List<InetAddress> likely, DialListener listener) {
        Station target = world.stations().get(peer.name());
        if (peer.name() != Messenger.LAUNCHER) {
            world.timeline().reach(Stage.LINKING);
        }
        Call call = new Call(target, listener);
        world.scheduler().after(world.scheduler().upTo(world.latency()), () -> target.loop.take(call::ring));
    }

    @Override
    public void probe(Contact peer, Consumer<List<Attempt>> done) {
        throw new UnsupportedOperationException("no job probes");
    }

    void onOpened(Wire wire) {
        wires.add(wire);
    }

    void onClosed(Wire wire) {
        wires.remove(wire);
    }

    void onSent(byte[] head, byte[] body) {
        messagesHandled++;
        // A message that is only relayed has its envelope in its body.
        if (head.length > 0) {
            tap.accept(body);
        }
    }

    void onReceived() {
        messagesHandled++;
    }

    /** One dial. Either side may be the first to have the link. */
    private final class Call {
        private final Station target;
        private final DialListener listener;
        private Timer deadline;
        private boolean abandoned;

        Call(Station target, DialListener listener) {
            this.target = target;
            this.listener = listener;
            this.deadline = loop.schedule(world.settings().connectTimeout(), this::abandon);
        }

        void ring() {
            if (abandoned || cutOff || loop.isDead() || target.cutOff || target.firewalled) {
                return;
            }
            deadline.cancel();
            deadline = loop.schedule(world.settings().callbackTimeout(), this::abandon);
            Wire wire = new Wire(world, Station.this, target);
            wire.handOver(link -> {
                deadline.cancel();
                listener.onLinked(link);
            });
            wire.farEnd().handOver(target.acceptor);
            wire.farEnd().watchForSilence();
        }

        private void abandon() {
            abandoned = true;
            Duration waited = world.settings().connectTimeout();
            listener.onFailed(List.of(new Attempt("192.0.2.1:1", "", Attempt.Outcome.TIMED_OUT, waited, "")));
        }
    }
}
