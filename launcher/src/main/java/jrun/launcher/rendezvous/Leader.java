package jrun.launcher.rendezvous;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jrun.launcher.cli.HostNames;
import jrun.launcher.text.Folding;
import jrun.launcher.text.Text;
import jrun.net.Entropy;
import jrun.net.Secret;
import jrun.os.ExitStatus;
import jrun.os.Release;
import jrun.os.Signal;
import jrun.protocol.Bootstrap.Member;
import jrun.rml.Link;
import jrun.rml.ThreadLoop;
import jrun.start.BootstrapInput;
import jrun.start.Host;
import jrun.start.StartEvents;
import jrun.start.Starter;
import org.jspecify.annotations.Nullable;

/**
 * The host that was named. It admits joiners until all have come, and later those that replace lost ones.
 *
 * <p>A caller that finds its name or all the seats taken may have come before the loss that makes room for it is known.
 * So it is refused only once those in its way have answered a roll call.
 */
public final class Leader {
    /** Each takes a name in the cluster, for good. */
    private static final int MAX_REPLACEMENTS = 1024;

    /** For replacements that are lost before they have run anything. */
    private static final int SPARE_REPLACEMENTS = 16;

    /** TERM to a joiner is its eviction, unless this host gets one within this time, as when a job is deleted. */
    private static final Duration EVICTION_WAIT = Duration.ofSeconds(2);

    private static final int MAX_CALLERS = 1024;

    private final Meeting meeting;
    private final Runnable allCame;
    private final String nonce = Entropy.hex(16);
    private final List<Seat> seats = new ArrayList<>();
    private final List<Caller> callers = new ArrayList<>();
    private final Interruptions interruptions = new Interruptions();
    private List<String> founders = List.of();
    private Consumer<Host> replacements = host -> {};
    private int replaced;

    Leader(Meeting meeting, Runnable allCame) {
        this.meeting = meeting;
        this.allCame = allCame;
    }

    /** All the hosts that the job begins with, this one too, in the order of their ranks. */
    public List<String> hosts() {
        return founders;
    }

    public ThreadLoop loop() {
        return meeting.loop();
    }

    public Secret clusterSecret() {
        return meeting.clusterSecret(nonce);
    }

    public int mostReplacements() {
        long needed = (long) meeting.settings().maxRestarts() * (meeting.place().nodes() - 1);
        return needed == 0 ? 0 : (int) Math.min(MAX_REPLACEMENTS, needed + SPARE_REPLACEMENTS);
    }

    /** Returns what is to hear of this host's own signals. */
    public Consumer<Signal> serve(Consumer<Host> onReplacement, Consumer<Signal> onInterrupt) {
        replacements = onReplacement;
        interruptions.sendTo(onInterrupt);
        return this::onOwnSignal;
    }

    /** Has the joiners of these hosts start their daemons. */
    public Starter start(List<Member> members, BootstrapInput input, StartEvents events) {
        Map<String, Seat> latest = new HashMap<>();
        seats.forEach(seat -> latest.put(seat.host(), seat));
        Map<Integer, Seat> started = new HashMap<>();
        for (Member member : members) {
            Seat seat = Objects.requireNonNull(latest.get(member.host()));
            started.put(member.name(), seat);
            events.onBegun(member.name());
            input.whenListening(
                    List.of(member),
                    bootstrap -> loop().execute(() -> seat.start(bootstrap.with(nonce, List.of(member)), events)));
        }
        return new SeatStarter(started);
    }

    void onListening() {
        loop().execute(this::closeIfAllCame);
    }

    boolean hasAll() {
        return !founders.isEmpty();
    }

    String describeAwaited() {
        List<String> came = present();
        return (meeting.place().nodes() - came.size()) + " of "
                + Text.count(meeting.place().nodes(), "host") + " to come to "
                + meeting.place().place() + "; " + came.size() + (came.size() == 1 ? " has" : " have") + " come: "
                + Folding.hosts(came);
    }

    void onOwnSignal(Signal signal) {
        interruptions.add(meeting.invocation().hostName(), signal);
    }

    void onLinked(Link link) {
        new Caller(new JoinLink(link)).start();
    }

    void conclude(int status, String text) {
        seats.forEach(seat -> seat.link().closeWith(status, text));
        callers.forEach(caller -> caller.refuse("the job has ended"));
    }

    private List<String> present() {
        return Stream.concat(
                        Stream.of(meeting.invocation().hostName()),
                        seats.stream().filter(seat -> !seat.isVacant()).map(Seat::host))
                .sorted(HostNames::compare)
                .toList();
    }

    private boolean isFull() {
        return seats.stream().filter(seat -> !seat.isVacant()).count() + 1
                >= meeting.place().nodes();
    }

    private void closeIfAllCame() {
        if (!hasAll() && isFull()) {
            founders = present();
            allCame.run();
        }
    }

    /** Later, so that the cluster has heard of a loss before it hears of the replacement. */
    private void reconsider() {
        loop().execute(() -> List.copyOf(callers).forEach(Caller::consider));
    }

    private void onSignal(Seat seat, Signal signal) {
        if (!hasAll()) {
            seats.remove(seat);
            seat.link().closeWith(ExitStatus.of(signal), "interrupted by " + signal + " before all hosts had come");
        } else if (signal == Signal.TERM && meeting.settings().maxRestarts() > 0 && !interruptions.hasBegun()) {
            loop().schedule(EVICTION_WAIT, () -> {
                if (interruptions.hasBegun()) {
                    interruptions.add(seat.host(), signal);
                } else {
                    seat.leave(signal);
                }
            });
        } else {
            interruptions.add(seat.host(), signal);
        }
    }

    /** One link, from its first message on. */
    private final class Caller {
        private final JoinLink link;
        private @Nullable Seat seat;
        private String host = "";

        /** For each seat that has been asked since this caller came, the number of that roll call. */
        private final Map<Seat, Integer> rollCalls = new HashMap<>();

        Caller(JoinLink link) {
            this.link = link;
        }

        void start() {
            link.start(this::onMessage, reason -> {
                callers.remove(this);
                if (seat != null) {
                    seat.onLost(reason);
                }
            });
        }

        private void onMessage(JoinMessage message) {
            if (message instanceof JoinMessage.Join join) {
                onJoin(join);
            } else if (seat == null) {
                callers.remove(this);
                link.closeWith(
                        message instanceof JoinMessage.Signalled sent
                                ? ExitStatus.of(sent.signal())
                                : ExitStatus.JRUN_FAILED,
                        "interrupted before it had been admitted");
            } else if (message instanceof JoinMessage.Line line) {
                seat.onLine(line.text());
            } else if (message instanceof JoinMessage.DaemonEnded ended) {
                seat.onDaemonEnded(ended.status());
            } else if (message instanceof JoinMessage.Signalled sent) {
                onSignal(seat, sent.signal());
            } else if (message instanceof JoinMessage.RollCall answer) {
                seat.onRollCall(answer.number());
            } else {
                throw new IllegalArgumentException("a joiner does not send " + message.getClass());
            }
        }

        private void onJoin(JoinMessage.Join join) {
            host = join.host();
            if (!join.release().equals(Release.version())) {
                refuse("the leader is jrun " + Release.version() + ", and this is " + join.release());
            } else if (join.nodes() != meeting.place().nodes()) {
                refuse("the leader has --nodes " + meeting.place().nodes() + ", and this host has " + join.nodes());
            } else if (!HostNames.isHostName(host) || host.equalsIgnoreCase("localhost")) {
                refuse("this host calls itself " + Text.quote(host) + ", and needs a name of its own");
            } else if (host.equalsIgnoreCase(meeting.invocation().hostName())) {
                refuseAsDuplicate();
            } else if (callers.size() >= MAX_CALLERS) {
                refuseAsLatecomer();
            } else {
                callers.add(this);
                consider();
            }
        }

        private void consider() {
            List<Seat> taken = seats.stream().filter(other -> !other.isVacant()).toList();
            List<Seat> namesakes = taken.stream()
                    .filter(other -> other.host().equalsIgnoreCase(host))
                    .toList();
            List<Seat> inTheWay = !namesakes.isEmpty() ? namesakes : isFull() ? taken : List.of();
            boolean closed = hasAll() && replaced >= mostReplacements();
            if (!callers.contains(this)) {
                return;
            } else if (!closed && !isFull() && namesakes.isEmpty()) {
                admit();

            } else if (closed || haveAnswered(inTheWay)) {
                callers.remove(this);
                if (closed && replaced > 0 && inTheWay.isEmpty()) {
                    refuse("the job has had " + replaced + " replacements, which is its limit");
                } else if (namesakes.isEmpty()) {
                    refuseAsLatecomer();
                } else {
                    refuseAsDuplicate();
                }
            }
        }

        private boolean haveAnswered(List<Seat> others) {
            others.forEach(other -> rollCalls.computeIfAbsent(other, Seat::callRoll));
            return others.stream().allMatch(other -> other.hasAnswered(rollCalls.getOrDefault(other, 0)));
        }

        private void admit() {
            callers.remove(this);
            seat = new Seat(host, link, meeting.settings().maxRestarts() > 0, Leader.this::reconsider);
            seats.add(seat);

            if (hasAll()) {
                replaced++;
                replacements.accept(new Host(host, Optional.empty(), OptionalInt.empty(), false, false));
            }
            closeIfAllCame();
        }

        private void refuseAsDuplicate() {
            refuse("a host called " + host
                    + " has come already; run jrun once on each host, and give each a name of its own");
        }

        private void refuseAsLatecomer() {
            refuse("the job has begun with its " + Text.count(meeting.place().nodes(), "host") + ": "
                    + Folding.hosts(founders));
        }

        private void refuse(String why) {
            link.closeWith(
                    ExitStatus.JRUN_FAILED, "cannot join at " + meeting.place().place() + ": " + why);
        }
    }

    private record SeatStarter(Map<Integer, Seat> seats) implements Starter {
        @Override
        public void stopStarting() {
            // They all start at once.
        }

        @Override
        public void release(Set<Integer> lost) {
            seats.values().forEach(seat -> seat.stopDaemon(false));
        }

        @Override
        public void dismiss(int daemon) {
            Optional.ofNullable(seats.get(daemon)).ifPresent(Seat::dismiss);
        }

        @Override
        public void cut(int daemon) {
            Optional.ofNullable(seats.get(daemon)).ifPresent(seat -> seat.stopDaemon(true));
        }
    }
}
