package jrun.launcher.simulation;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import jrun.oob.Link;

/** One end of a simulated link. Heartbeats are not sent: their absence is noticed when it would be. */
final class Wire implements Link {
    private static final int BEATS_PER_TIMEOUT = 6;

    private final World world;
    private final Station owner;
    private final Wire farEnd;
    private final Channel inbound;
    private Receiver receiver;
    private boolean peerPaused;
    private boolean ended;

    Wire(World world, Station owner, Station peer) {
        this(world, owner, near -> new Wire(world, peer, far -> near));
    }

    private Wire(World world, Station owner, UnaryOperator<Wire> farEndOf) {
        this.world = world;
        this.owner = owner;
        this.inbound = new Channel(world.scheduler(), world.latency());
        this.farEnd = farEndOf.apply(this);
        owner.onOpened(this);
    }

    Wire farEnd() {
        return farEnd;
    }

    /** The last step of the handshake, which comes before any message. */
    void handOver(Consumer<Link> taker) {
        arrive(() -> taker.accept(this));
    }

    /** The last heartbeat came some time ago, so the ends of different links notice one silence at different times. */
    void watchForSilence() {
        if (isInTouch()) {
            return;
        }
        long timeoutNs = world.settings().heartbeatTimeout().toNanos();
        long sinceLastBeatNs = world.scheduler().random().nextLong(timeoutNs / BEATS_PER_TIMEOUT);
        owner.loop().schedule(Duration.ofNanos(timeoutNs - sinceLastBeatNs), () -> {
            if (!peerPaused && !isInTouch()) {
                lose("it fell silent");
            }
        });
    }

    @Override
    public int peer() {
        return farEnd.owner.name();
    }

    @Override
    public void start(Receiver taker) {
        receiver = taker;
    }

    @Override
    public void send(byte[] head, byte[] body) {
        if (!ended) {
            owner.onSent(head, body);
            farEnd.arrive(() -> farEnd.receive(head, body));
        }
    }

    @Override
    public void pause(Runnable sent) {
        farEnd.arrive(() -> farEnd.peerPaused = true);
        owner.loop().execute(sent);
    }

    @Override
    public void resume() {
        farEnd.arrive(() -> farEnd.peerPaused = false);
    }

    @Override
    public void close() {
        if (!ended) {
            ended = true;
            owner.onClosed(this);
            farEnd.arrive(() -> farEnd.lose("it closed the link"));
        }
    }

    private boolean isInTouch() {
        return !owner.isCutOff() && farEnd.owner.isAudible();
    }

    private void arrive(Runnable event) {
        inbound.send(() -> {
            if (owner.isCutOff() || farEnd.owner.isCutOff()) {
                // Even if it was the far end's goodbye.
                watchForSilence();
                return;
            }
            owner.loop().take(() -> {
                if (!ended) {
                    event.run();
                }
            });
        });
    }

    private void receive(byte[] head, byte[] body) {
        owner.onReceived();
        receiver.onMessage(ByteBuffer.allocate(head.length + body.length)
                .put(head)
                .put(body)
                .array());
    }

    private void lose(String reason) {
        if (!ended) {
            close();
            if (receiver != null) {
                receiver.onLost(reason);
            }
        }
    }
}
