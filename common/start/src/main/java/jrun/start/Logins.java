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

/** One login per host, all from the launcher, and only so many under way at once. */
public final class Logins implements Starter {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    private static final int SSH_FAILED = 255;
    private static final Duration FIRST_BACK_OFF = Duration.ofMillis(100);
    private static final Duration LONGEST_BACK_OFF = Duration.ofSeconds(2);

    private final LoginCommand command;
    private final int concurrency;
    private final BootstrapInput input;
    private final EventLoop loop;
    private final StartEvents events;
    private final Deque<Member> queued;
    private final Map<Integer, Login> logins = new HashMap<>();
    private final Set<Login> underWay = new HashSet<>();

    public Logins(
            LoginCommand command,
            List<Member> members,
            int concurrency,
            BootstrapInput input,
            EventLoop loop,
            StartEvents events) {
        this.command = command;
        this.queued = new ArrayDeque<>(members);
        this.concurrency = concurrency;
        this.input = input;
        this.loop = loop;
        this.events = events;
    }

    public void start() {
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
        private boolean oldClient;
        private boolean wasCut;

        Login(Member member) {
            this.member = member;
        }

        void attempt() {
            ProcessBuilder login = command.to(member.host(), oldClient);
            LOG.debug("starting daemon {}: {}", member.name(), String.join(" ", login.command()));
            failures.clear();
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

        private void onOtherLine(String line) {
            SshFailure.in(line).ifPresent(failures::add);
            if (oldClient || !failures.contains(SshFailure.NO_REMOTE_COMMAND)) {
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
            if (mayRetry && !oldClient && failures.contains(SshFailure.NO_REMOTE_COMMAND)) {
                oldClient = true;
                attempt();
            } else if (mayRetry && failures.equals(Set.of(SshFailure.DROPPED))) {
                // The cluster's deadline ends the retries, and the jitter keeps them from coming back all at once.
                long delayMs = ThreadLocalRandom.current().nextLong(backOff.toMillis() / 2, backOff.toMillis());
                LOG.debug("{} dropped the login; trying again in {} ms", member.host(), delayMs);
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
                start();
            }
        }
    }
}
