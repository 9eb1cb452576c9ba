package jrun.launcher.simulation;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import jrun.oob.Connection;
import jrun.oob.Connection.Ending;
import jrun.oob.LinkTiming;
import jrun.oob.Receipt;
import jrun.rml.EventLoop.Timer;

/** One end of a simulated connection. Heartbeats are not sent: their absence is noticed when it would be. */
final class Wire implements Connection {
    private final World world;
    private final LinkTiming timing;
    private final Station owner;
    private final boolean dialer;
    private final Wire farEnd;
    private final Channel inbound;

    /** What TCP will send again, once it notices that the path is back. */
    private final Deque<Runnable> delayed = new ArrayDeque<>();

    private Receiver receiver;
    private boolean flowing = true;
    private long stalledAtNs;
    private boolean blocked;
    private boolean silent;
    private boolean selfPaused;
    private boolean peerPaused;
    private boolean ended;
    private Expected expected = Expected.NOTHING;
    private Timer expectation = Timer.NONE;

    private enum Expected {
        NOTHING,
        SILENCE,
        HEARTBEAT,
        KEEPALIVE_FAILURE
    }

    /** The dialer's end. */
    Wire(World world, Station owner, Station peer) {
        this(world, owner, true, near -> new Wire(world, peer, false, far -> near));
    }

    private Wire(World world, Station owner, boolean dialer, UnaryOperator<Wire> farEndOf) {
        this.world = world;
        this.timing = new LinkTiming(world.settings().heartbeatTimeout());
        this.owner = owner;
        this.dialer = dialer;
        this.inbound = new Channel(world.scheduler(), world.latency());
        this.farEnd = farEndOf.apply(this);
        owner.onOpened(this);
    }

    Wire farEnd() {
        return farEnd;
    }

    /** The last step of the handshake, which comes before any message. */
    void handOver(Consumer<Connection> taker) {
        arrive(() -> {
            taker.accept(this);
            watch();
        });
    }

    /** The path has gone down or come back, or the peer has been frozen or thawed. */
    void onWorldChanged() {
        boolean up = owner.reaches(farEnd.owner);
        if (flowing && !up) {
            flowing = false;
            stalledAtNs = world.scheduler().nowNs();
            if (receiver != null && isPeerBeating() && !blocked) {
                // Its next heartbeat is held up too, and is heard once TCP sends it again.
                delayed.add(() -> {});
            }
        } else if (!flowing && up) {
            // TCP's back-off has grown as long as the outage.
            long backOffNs =
                    world.scheduler().random().nextLong(1 + world.scheduler().nowNs() - stalledAtNs);
            world.scheduler().after(Duration.ofNanos(backOffNs), this::flowAgain);
        }
        watch();
    }

    /** Each end finds out in its own time, and what is still under way then is lost. */
    void reset() {
        for (Wire end : new Wire[] {this, farEnd}) {
            end.owner.loop().soon(world.latency(), () -> end.end(Ending.BROKEN, "the connection was reset"));
        }
    }

    void resetHere() {
        owner.loop().take(() -> {
            toPeer(() -> farEnd.end(Ending.BROKEN, "the connection was reset"));
            end(Ending.BROKEN, "the connection was reset");
        });
    }

    /** The process has died. With unread bytes, its kernel resets the connection. */
    void onKilled() {
        if (world.scheduler().random().nextInt(4) == 0) {
            abort();
        } else {
            leave(Ending.HUNG_UP, "the connection closed unexpectedly");
        }
    }

    @Override
    public int peer() {
        return farEnd.owner.name();
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return farEnd.owner.address();
    }

    @Override
    public String describeMtu() {
        return "the MTU of eth0 is 1500";
    }

    @Override
    public void start(Receiver taker) {
        receiver = taker;
    }

    @Override
    public void send(byte[] head, byte[] body) {
        if (!ended) {
            owner.onSent(head, body);
            farEnd.blocked |=
                    head.length + body.length > Math.min(owner.largestMessage(), farEnd.owner.largestMessage());
            toPeer(() -> farEnd.receive(head, body));
            farEnd.watch();
        }
    }

    @Override
    public void send(Receipt receipt) {
        toPeer(() -> farEnd.receiver.onReceipt(receipt));
    }

    @Override
    public void pause(Runnable sent) {
        setPaused(true);
        owner.loop().execute(sent);
    }

    @Override
    public void resume() {
        setPaused(false);
    }

    @Override
    public void close() {
        leave(Ending.FINAL, "the peer closed the link");
    }

    @Override
    public void abort() {
        farEnd.blocked = false;
        leave(Ending.BROKEN, "the connection was reset");
    }

    private void setPaused(boolean paused) {
        selfPaused = paused;
        watch();
        toPeer(() -> {
            farEnd.peerPaused = paused;
            farEnd.receiver.onPause(paused);
            farEnd.watch();
        });
    }

    private void leave(Ending ending, String reason) {
        toPeer(() -> farEnd.end(ending, reason));
        shut();
    }

    private void end(Ending ending, String reason) {
        if (!ended) {
            shut();
            if (receiver != null) {
                receiver.onEnded(ending, reason);
            }
        }
    }

    private void shut() {
        ended = true;
        expectation.cancel();
        owner.onClosed(this);
        farEnd.watch();
    }

    private void toPeer(Runnable event) {
        if (!ended && !farEnd.blocked) {
            farEnd.arrive(event);
        }
    }

    private void arrive(Runnable event) {
        inbound.send(farEnd.owner.sentAllAtNs(), () -> {
            delayed.add(event);
            deliver();
        });
    }

    private void flowAgain() {
        flowing |= owner.reaches(farEnd.owner);
        deliver();
        watch();
    }

    private void deliver() {
        while (flowing && !delayed.isEmpty()) {
            Runnable event = delayed.remove();
            owner.loop().take(() -> {
                setSilent(false);
                if (!ended) {
                    event.run();
                }
            });
        }
    }

    private void receive(byte[] head, byte[] body) {
        owner.onReceived();
        receiver.onMessage(ByteBuffer.allocate(head.length + body.length)
                .put(head)
                .put(body)
                .array());
    }

    private void setSilent(boolean now) {
        if (now != silent && !ended) {
            silent = now;
            receiver.onSilence(now);
            watch();
            farEnd.watch();
        }
    }

    /** Sets the timer for what the heartbeats would show next. */
    private void watch() {
        Expected next = ended || receiver == null ? Expected.NOTHING : expect();
        if (next == expected) {
            return;
        }
        expected = next;
        expectation.cancel();
        Duration phase = Duration.ofNanos(
                world.scheduler().random().nextLong(timing.tick().toNanos()));
        VirtualLoop loop = owner.loop();
        expectation = switch (next) {
            case NOTHING -> Timer.NONE;
            case SILENCE -> loop.schedule(timing.ticks(LinkTiming.SILENT_TICKS).plus(phase), () -> setSilent(true));
            case HEARTBEAT -> loop.schedule(phase, () -> setSilent(false));
            case KEEPALIVE_FAILURE -> loop.schedule(timing.timeout(), () -> end(Ending.TIMED_OUT, "it timed out"));
        };
    }

    private Expected expect() {
        if (selfPaused || peerPaused) {
            return owner.reaches(farEnd.owner) ? Expected.NOTHING : Expected.KEEPALIVE_FAILURE;
        }
        if (isPeerBeating() && flowing && !blocked) {
            return silent ? Expected.HEARTBEAT : Expected.NOTHING;
        }
        return silent ? Expected.NOTHING : Expected.SILENCE;
    }

    private boolean isPeerBeating() {
        return !farEnd.ended && farEnd.owner.loop().isAwake() && (farEnd.dialer || !farEnd.silent);
    }
}
