package jrun.start;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.protocol.Bootstrap.Member;
import jrun.protocol.Progress;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One login per host, and only so many under way at once. */
public final class Logins implements Starter {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    private static final int SSH_FAILED = 255;
    private static final Duration FIRST_BACK_OFF = Duration.ofMillis(100);
    private static final Duration LONGEST_BACK_OFF = Duration.ofSeconds(2);

    private static final Set<SshFailure> NOT_UP_YET =
            Set.of(SshFailure.UNKNOWN_HOST, SshFailure.REFUSED, SshFailure.NO_ROUTE, SshFailure.DROPPED);

    private final LoginCommand command;
    private final int concurrency;
    private final Duration patience;
    private final BootstrapInput input;
    private final EventLoop loop;
    private final LoginEvents events;
    private final Deque<Member> queued = new ArrayDeque<>();
    private final Map<Integer, Login> logins = new HashMap<>();
    private final Set<Login> underWay = new HashSet<>();

    /** @param patience how long to keep trying a host that does not resolve or answer */
    public Logins(
            LoginCommand command,
            int concurrency,
            Duration patience,
            BootstrapInput input,
            EventLoop loop,
            LoginEvents events) {
        this.command = command;

        this.concurrency = concurrency;
        this.patience = patience;
        this.input = input;
        this.loop = loop;
        this.events = events;
    }

    /** It may be called again for others. */
    public void start(List<Member> members) {
        queued.addAll(members);
        beginMore();
    }

    private void beginMore() {
        while (underWay.size() < concurrency && !queued.isEmpty()) {
            Login login = new Login(queued.remove());
            logins.put(login.member.name(), login);
            underWay.add(login);
            events.onBegun(login.member.name());
            login.attempt();
        }
    }

    @Override
    public void stopStarting() {
        queued.clear();
    }

    @Override
    public void release(Set<Integer> lost) {
        for (Login login : logins.values()) {
            if (login.process != null) {
                login.process.release(lost.contains(login.member.name()));
            }
        }
    }

    @Override
    public void dismiss(int daemon) {
        Login login = logins.get(daemon);
        if (login != null && login.process != null) {
            login.process.release(true);
        }
    }

    @Override
    public void cut(int daemon) {
        Login login = logins.get(daemon);
        if (login != null) {
            login.cut();
        }
    }

    private final class Login {
        private final Member member;
        private @Nullable LaunchProcess process;
        private Duration backOff = FIRST_BACK_OFF;
        private Timer retry = Timer.NONE;
        private final Set<SshFailure> failures = EnumSet.noneOf(SshFailure.class);
        private final long patientUntilNs = loop.nanoTime() + patience.toNanos();
        private LoginCommand.Way way = command.firstWay();

        /** Whether this attempt has found the host not up yet, while there is still time for that. */
        private boolean waiting;

        private boolean wasCut;

        Login(Member member) {
            this.member = member;
        }

        void attempt() {
            ProcessBuilder login = command.to(member.host(), way);
            LOG.debug("starting daemon {}: {}", member.name(), String.join(" ", login.command()));
            failures.clear();
            waiting = false;
            try {
                process = new LaunchProcess(login, List.of(member), input, loop, this::onLine, this::onExit);
            } catch (IOException | OutOfMemoryError e) {
                events.onOtherLine(member.name(), ErrorText.describe(e));
                loop.execute(() -> end(ExitStatus.JRUN_FAILED));
            }
        }

        void cut() {
            wasCut = true;
            if (process != null) {
                process.kill();
            } else {
                retry.cancel();
                loop.execute(() -> end(SSH_FAILED));
            }
        }

        private void onLine(String line) {
            Progress.sort(line, this::onOtherLine, this::onProgress);
        }

        /** Words that another attempt will outdate would only mislead the diagnosis. */
        private void onOtherLine(String line) {
            Optional<SshFailure> failure = SshFailure.in(line);
            failure.ifPresent(failures::add);
            if (failure.isPresent() && NOT_UP_YET.contains(failure.get()) && loop.nanoTime() < patientUntilNs) {
                waiting = true;
            } else if (way == LoginCommand.Way.OLD_SSH || !failures.contains(SshFailure.NO_REMOTE_COMMAND)) {
                events.onOtherLine(member.name(), line);
            }
        }

        private void onProgress(Progress progress) {
            if (process != null) {
                process.answer(progress);
            }
            events.onProgress(member.name(), progress);
            admitNext();
        }

        private void onExit(int status) {
            process = null;
            boolean mayRetry = status == SSH_FAILED && underWay.contains(this) && !wasCut;
            if (way == LoginCommand.Way.QRSH && underWay.contains(this) && !wasCut) {
                // Only by asking does a job learn whether its parallel environment allows tasks.
                way = LoginCommand.Way.AGENT;
                attempt();
            } else if (mayRetry && way == LoginCommand.Way.AGENT && failures.contains(SshFailure.NO_REMOTE_COMMAND)) {
                way = LoginCommand.Way.OLD_SSH;
                attempt();
            } else if (mayRetry && (waiting || failures.equals(Set.of(SshFailure.DROPPED)))) {
                // The cluster's deadline ends the retries, and the jitter keeps them from coming back all at once.
                long delayMs = ThreadLocalRandom.current().nextLong(backOff.toMillis() / 2, backOff.toMillis());
                LOG.debug("{} has not taken the login; trying again in {} ms", member.host(), delayMs);
                retry = loop.schedule(Duration.ofMillis(delayMs), this::attempt);
                backOff = backOff.compareTo(LONGEST_BACK_OFF) < 0 ? backOff.multipliedBy(2) : backOff;
            } else {
                end(status);
            }
        }

        private void end(int status) {
            if (logins.remove(member.name()) != null) {
                events.onEnded(member.name(), status);
                admitNext();
            }
        }

        private void admitNext() {
            if (underWay.remove(this)) {
                beginMore();
            }
        }
    }
}
