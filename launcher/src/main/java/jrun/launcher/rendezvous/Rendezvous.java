package jrun.launcher.rendezvous;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.Security;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.UsageException;
import jrun.launcher.text.Folding;
import jrun.net.Attempt;
import jrun.net.Contact;
import jrun.net.Handshake;
import jrun.net.InterfaceFilter;
import jrun.net.Interfaces;
import jrun.oob.Network;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.os.SignalHandlers;
import jrun.os.Threads;
import jrun.rml.EventLoop.Timer;
import jrun.rml.Link;
import jrun.rml.ThreadLoop;
import jrun.rml.link.Linker;
import org.jspecify.annotations.Nullable;

/**
 * One host's part in a rendezvous. It finds out whether it is the one that was named, and then leads or joins.
 *
 * <pre>
 * SEEKING -it is that host-&gt; LEADING
 * SEEKING -it has reached that host-&gt; JOINED
 * </pre>
 */
public final class Rendezvous {
    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);
    private static final Duration QUIET_WAIT = Duration.ofSeconds(3);

    private static final String UNRESOLVED = "its name has not been resolved yet";

    private final Meeting meeting;
    private final ThreadLoop loop;
    private final Settings.Rendezvous place;
    private final List<Network> networks = new ArrayList<>();
    private final List<Timer> timers = new ArrayList<>();
    private final Linker dialer;
    private @Nullable Leader leader;
    private @Nullable Joiner joiner;
    private String obstacle = UNRESOLVED;
    private Optional<UsageException> failure = Optional.empty();
    private int status;

    /** What the leader does once all have come. It returns the exit status. */
    public interface Job {
        int run(Leader leader) throws UsageException, IOException, InterruptedException;
    }

    private Rendezvous(Meeting meeting) {
        this.meeting = meeting;
        this.loop = meeting.loop();
        this.place = meeting.place();
        // Joiners cannot agree on names beforehand, so each draws one.
        this.dialer = meeting.linker(open(ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE)));
    }

    /** Returns the job's exit status, on every host. */
    public static int attend(Settings settings, Invocation invocation, Consumer<String> say, Job job)
            throws UsageException, IOException, InterruptedException {
        // A name that does not resolve now may in a moment, and to another address the moment after.
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
        Security.setProperty("networkaddress.cache.ttl", "0");
        Rendezvous rendezvous = new Rendezvous(Meeting.of(settings, invocation, say));
        try {
            return rendezvous.attend(job);
        } finally {
            rendezvous.networks.forEach(Network::close);
        }
    }

    private int attend(Job job) throws UsageException, IOException, InterruptedException {
        for (Signal signal : List.of(Signal.INT, Signal.TERM, Signal.HUP)) {
            SignalHandlers.handleDistinct(signal, () -> loop.execute(() -> onSignal(signal)));
        }
        timers.add(loop.schedule(
                QUIET_WAIT, () -> meeting.say().accept("waiting " + QUIET_WAIT.toSeconds() + "s for " + awaited())));
        timers.add(loop.schedule(
                meeting.patience(),
                () -> fail(
                        meeting.statusOfTimeOut(),
                        "gave up after " + Folding.duration(meeting.patience()) + " of waiting for " + awaited())));
        seek();
        loop.run();
        try {
            if (failure.isPresent()) {
                throw failure.get();
            } else if (leader != null) {
                status = job.run(leader);
                leader.conclude(
                        status,
                        status == 0
                                ? ""
                                : "the job has ended with status " + status + "; "
                                        + meeting.invocation().hostName() + " has its output");
            }
            return status;
        } catch (UsageException e) {
            if (leader != null) {
                leader.conclude(e.status(), meeting.invocation().hostName() + " says: " + e.getMessage());
            }
            throw e;
        }
    }

    private String awaited() {
        return leader != null ? leader.describeAwaited() : "the leader at " + place.place() + ": " + obstacle;
    }

    /** A pod may not be able to resolve its own name until it is ready. */
    private void seek() {
        String own = meeting.invocation().hostName().toLowerCase(Locale.ROOT);
        String named = place.host().toLowerCase(Locale.ROOT);
        if (named.equals(own) || named.startsWith(own + ".")) {
            lead(List.of(InetAddress.getLoopbackAddress()));
            return;
        }
        Threads.start("dns", () -> {
            try {
                List<InetAddress> addresses = List.of(InetAddress.getAllByName(place.host()));
                boolean here = isOwn(addresses);
                loop.execute(here ? () -> lead(addresses) : () -> dial(addresses, Optional.empty()));
            } catch (IOException e) {
                loop.execute(() -> tryAgain("its name does not resolve"));
            }
        });
    }

    private static boolean isOwn(List<InetAddress> addresses) throws IOException {
        return addresses.stream().anyMatch(InetAddress::isLoopbackAddress)
                || Interfaces.survey(InterfaceFilter.ALL).all().stream()
                        .anyMatch(own -> addresses.contains(own.address()));
    }

    private void lead(List<InetAddress> own) {
        Leader candidate = new Leader(meeting, this::onAllCame);
        try {
            meeting.linker(open(Meeting.LEADER)).listen(candidate::onLinked);
            leader = candidate;
            candidate.onListening();
        } catch (IOException e) {
            // If another jrun has the port, it can best say why this one is too many.
            networks.remove(networks.size() - 1).close();
            dial(own, Optional.of("this is that host, and it cannot listen there: " + ErrorText.describe(e)));
        }
    }

    private void onAllCame() {
        timers.forEach(Timer::cancel);
        loop.stop();
    }

    private void dial(List<InetAddress> addresses, Optional<String> cannotLead) {
        if (cannotLead.isPresent() || obstacle.equals(UNRESOLVED)) {
            obstacle = cannotLead.orElse("it has not answered yet");
        }
        Contact contact = new Contact(
                Meeting.LEADER,
                addresses.stream()
                        .map(address -> new InetSocketAddress(address, place.port()))
                        .toList());
        dialer.dialRoot(contact, List.of(), () -> false, new Linker.Caller() {
            @Override
            public void onAttemptFailed(Attempt attempt) {
                obstacle = cannotLead.orElse(attempt.describe());
            }

            @Override
            public void onLinked(Link link) {
                timers.forEach(Timer::cancel);
                joiner = new Joiner(meeting, new JoinLink(link), Rendezvous.this::end);
            }

            @Override
            public void onFailed(List<Attempt> attempts) {
                attempts.stream()
                        .flatMap(attempt -> refusalIn(attempt).stream())
                        .findFirst()
                        .ifPresentOrElse(
                                why -> fail(ExitStatus.JRUN_FAILED, "cannot join at " + place.place() + ": " + why),
                                () -> tryAgain(cannotLead.orElse(
                                        attempts.isEmpty()
                                                ? obstacle
                                                : attempts.get(0).describe())));
            }
        });
    }

    private static Optional<String> refusalIn(Attempt attempt) {
        return switch (attempt.outcome()) {
            case VERSION_MISMATCH -> Optional.of("the jrun there is another release: " + attempt.detail());
            case WRONG_PEER ->
                Optional.of(
                        attempt.detail().equals(Handshake.NOT_JRUN)
                                ? "another program has that port; choose a free one"
                                : "the jrun there has another secret; give all hosts the same --secret-file,"
                                        + " and each job its own port");
            default -> Optional.empty();
        };
    }

    private void tryAgain(String why) {
        obstacle = why;
        loop.schedule(RETRY_PAUSE, this::seek);
    }

    private void onSignal(Signal signal) {
        if (joiner != null) {
            joiner.onSignal(signal);
        } else if (leader != null && leader.hasAll()) {
            leader.onOwnSignal(signal);
        } else {
            fail(ExitStatus.of(signal), "interrupted by " + signal + " while waiting for " + awaited());
        }
    }

    private void fail(int failedStatus, String why) {
        failure = Optional.of(new UsageException(why, failedStatus));
        loop.stop();
    }

    private void end(int jobStatus) {
        status = jobStatus;
        loop.stop();
    }

    private Network open(int name) {
        Network network = meeting.network(name);
        networks.add(network);
        return network;
    }
}
