package mpi.internal.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import jrun.api.JobException;
import jrun.api.internal.MpiState;
import mpi.internal.FailedCall;
import mpi.internal.Failure;
import mpi.internal.collective.Collectives;
import mpi.internal.collective.Immediate;
import mpi.internal.collective.Parcels;
import mpi.internal.connect.PeerRegistry;
import mpi.internal.data.Region;
import mpi.internal.data.Serialization;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Operation;
import mpi.internal.engine.Receive;
import org.jspecify.annotations.Nullable;

/**
 * Makes intercommunicators: by a communicator that two leaders share, by a port, or by a spawn.
 *
 * <p>The leaders swap their groups, and each tells its own. If the two span several jobs, every member then opens
 * itself to other jobs, and the leaders swap once more, so that nobody calls a process before it listens.
 */
public final class Meetings {
    private static final String PORT_PREFIX = "jrun-mpi-port:";
    private static final String SERVICE_PREFIX = "jrun.mpi.service.";
    private static final int HELLO = 0;

    private final Engine engine;
    private final PeerRegistry registry;

    /** The communicators that have members in other jobs, and so keep those connected to this one. */
    private final Set<Context> spanning = ConcurrentHashMap.newKeySet();

    private volatile boolean isOpen;

    /** One program of a spawn, with MPI's info keys. */
    public record Program(int ranks, List<String> command, Map<String, String> info) {}

    /** How a leader talks to the other. */
    private record Channel(Context context, int peer, int tag) {}

    Meetings(Engine engine, PeerRegistry registry) {
        this.engine = engine;
        this.registry = registry;
    }

    /** Only the local leader's {@code bridge}, {@code remoteLeader} and {@code tag} count. */
    public Context between(Immediate local, int leader, Supplier<Context> bridge, int remoteLeader, int tag) {
        return meet(local, leader, "createIntercomm", () -> new Channel(bridge.get(), remoteLeader, tag));
    }

    public String openPort() {
        String port = PORT_PREFIX + registry.self() + ":"
                + (ThreadLocalRandom.current().nextLong() >>> 1);
        openToOtherJobs();
        askLauncher(Failure.Kind.PORT, () -> registry.publish(port, new byte[0], false));
        return port;
    }

    /** Those who have called and were not accepted get an error. */
    public void closePort(String port) {
        Context door = ownPort(port);
        registry.unpublish(port);
        while (true) {
            Receive hello = engine.peek(Receive.Mode.WHOLE, door, Context.ANY_SOURCE, HELLO);
            if (hello == null || hello.failure() != null) {
                return;
            }
            Channel caller = channelTo(hello);
            engine.await(engine.send(caller.context, caller.peer, caller.tag, Region.EMPTY, false));
        }
    }

    public Context accept(Immediate local, int leader, String port) {
        return meet(local, leader, "accept", () -> awaitCaller(ownPort(port), () -> false));
    }

    public Context connect(Immediate local, int leader, String port) {
        return meet(local, leader, "connect", () -> {
            long[] address = parse(port);
            openToOtherJobs();
            long id = ThreadLocalRandom.current().nextLong();
            int owner = (int) address[0];
            registry.connectTo(new int[] {owner});
            Context door = new Context(address[1], new int[] {owner}, 0);
            engine.finish(engine.send(door, 0, HELLO, Region.wrap(new long[] {registry.self(), id}), false));
            return new Channel(named(new Context(id, new int[] {owner}, 0), port), 0, 0);
        });
    }

    /** Only the leader's programs count. */
    public Context spawn(Immediate local, int leader, Supplier<List<Program>> programs) {
        String[] port = {""};
        try {
            return meet(local, leader, "spawn", () -> {
                port[0] = openPort();
                try {
                    List<MpiState.Program> wanted = programs.get().stream()
                            .map(each -> new MpiState.Program(each.ranks, each.command, each.info))
                            .toList();
                    return awaitCaller(ownPort(port[0]), registry.spawn(wanted, port[0]));
                } catch (JobException e) {
                    throw Failure.Kind.SPAWN.because("cannot spawn: " + e.getMessage());
                }
            });
        } finally {
            if (!port[0].isEmpty()) {
                registry.unpublish(port[0]);
            }
        }
    }

    public void publish(String service, String port) {
        askLauncher(
                Failure.Kind.SERVICE, () -> registry.publish(SERVICE_PREFIX + service, port.getBytes(UTF_8), false));
    }

    public void unpublish(String service) {
        if (!registry.unpublish(SERVICE_PREFIX + service)) {
            throw Failure.Kind.SERVICE.because("this job has not published '" + service + "'");
        }
    }

    public String lookUp(String service) {
        byte[] port = registry.lookUp(SERVICE_PREFIX + service);
        if (port == null) {
            throw Failure.Kind.NO_SUCH_NAME.because("nobody has published '" + service + "'");
        }
        return new String(port, UTF_8);
    }

    /** Takes every new communicator. */
    public void onMade(Context context) {
        if (isOpen && spansJobs(context.whole().members())) {
            spanning.add(context);
        }
    }

    /** A disconnection lets this job outlive the others, unless another communicator still joins them. */
    public void onFreed(Context context, boolean disconnected) {
        if (spanning.remove(context) && disconnected) {
            Set<Integer> kept = new HashSet<>();
            spanning.forEach(other -> kept.addAll(Groups.asSet(other.whole().members())));
            registry.disconnectFrom(context.whole().members(), kept);
        }
    }

    private Context meet(Immediate local, int leader, String call, Supplier<Channel> opening) {
        Context own = local.context();
        Collectives.announce(local, call);
        long nonce = Context.mix(own.nextChildId(), own.members()[0]);
        Channel[] channel = new Channel[1];
        long[] theirs = fromLeader(local, leader, () -> {
            channel[0] = opening.get();
            return swap(
                    channel[0],
                    LongStream.concat(
                                    LongStream.of(nonce),
                                    Arrays.stream(own.members()).asLongStream())
                            .toArray());
        });
        int[] remote =
                Arrays.stream(theirs).skip(1).mapToInt(member -> (int) member).toArray();
        if (Groups.intersection(own.members(), remote).length > 0) {
            throw Failure.Kind.ARGUMENT.because("the two groups of an intercommunicator cannot have a rank in common");
        }
        long id = Context.mix(Math.min(nonce, theirs[0]), Math.max(nonce, theirs[0]));
        Context inter = Context.between(id, own.members(), own.rank(), remote);
        if (spansJobs(inter.whole().members())) {
            openToOtherJobs();
            local.run(Collectives::barrier);
            fromLeader(local, leader, () -> swap(channel[0], new long[1]));
            registry.connectTo(inter.whole().members());
        }
        return inter;
    }

    /** The leader takes the step, and all get its result or its failure. */
    private static long[] fromLeader(Immediate local, int leader, Supplier<long[]> step) {
        Serializable outcome = "";
        if (local.rank() == leader) {
            try {
                outcome = step.get();
            } catch (FailedCall e) {
                outcome = e;
            }
        }
        Object told = Serialization.readOne(Parcels.bcast(local, Serialization.writeOne(outcome), leader));
        if (told instanceof FailedCall failed) {
            throw failed;
        }
        return (long[]) Objects.requireNonNull(told);
    }

    private long[] swap(Channel channel, long[] own) {
        Operation sent = engine.send(channel.context, channel.peer, channel.tag, Region.wrap(own), false);
        long[] theirs = engine.finish(engine.receiveWhole(channel.context, channel.peer, channel.tag))
                .data()
                .toLongs();
        if (theirs.length == 0) {
            engine.cancel(sent);
            throw Failure.Kind.PORT.because("the port was closed before it accepted this connection");
        }
        engine.finish(sent);
        return theirs;
    }

    private Channel awaitCaller(Context door, BooleanSupplier hopeless) {
        Receive hello = engine.receiveWhole(door, Context.ANY_SOURCE, HELLO);
        Operation waiting = new Operation() {
            @Override
            public boolean isDone() {
                return super.isDone() || hello.isDone();
            }

            @Override
            public String describe() {
                return "a connection to " + door.name();
            }

            @Override
            public @Nullable Failure whyImpossible(boolean blocked) {
                return hopeless.getAsBoolean()
                        ? new Failure(Failure.Kind.SPAWN, "the spawned job ended before its MPI.Init")
                        : null;
            }

            @Override
            public void abandon(Failure why) {
                hello.abandon(why);
            }
        };
        engine.await(waiting);
        return channelTo(engine.finish(hello));
    }

    private static Channel channelTo(Receive hello) {
        long[] caller = hello.data().toLongs();
        return new Channel(new Context(caller[1], new int[] {(int) caller[0]}, 0), 0, 0);
    }

    private Context ownPort(String port) {
        long[] address = parse(port);
        if (address[0] != registry.self()) {
            throw Failure.Kind.PORT.because("only the rank that has opened a port can accept on it or close it");
        }
        return named(new Context(address[1], new int[] {registry.self()}, 0), port);
    }

    private static Context named(Context context, String port) {
        context.rename(port);
        return context;
    }

    /** Returns the owner's process number, and the id of the context on which it listens. */
    private long[] parse(String port) {
        if (!port.matches(PORT_PREFIX + "\\d{1,10}:\\d{1,19}") || registry.lookUp(port) == null) {
            throw Failure.Kind.PORT.because("'" + port + "' is no open port; jobs can meet only in one family or pool");
        }
        return Arrays.stream(port.split(":", -1))
                .skip(1)
                .mapToLong(Long::parseLong)
                .toArray();
    }

    private boolean spansJobs(int[] processes) {
        return Arrays.stream(processes).anyMatch(process -> registry.rankOf(process) < 0);
    }

    private void openToOtherJobs() {
        try {
            engine.openToOtherJobs();
            isOpen = true;
        } catch (IOException | IllegalStateException e) {
            throw Failure.Kind.OTHER.because("cannot listen for other jobs: " + e.getMessage());
        }
    }

    private static void askLauncher(Failure.Kind kind, Runnable request) {
        try {
            request.run();
        } catch (JobException e) {
            throw kind.because(String.valueOf(e.getMessage()).replace(SERVICE_PREFIX, ""));
        }
    }
}
