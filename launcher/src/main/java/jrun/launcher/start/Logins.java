package jrun.launcher.start;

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
import jrun.daemon.ExitStatus;
import jrun.daemon.boot.Bootstrap.Recruit;
import jrun.daemon.boot.Progress;
import jrun.daemon.os.Trouble;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One login per host, all from the launcher, and only so many under way at once. */
final class Logins implements Starter {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    private static final int SSH_FAILED = 255;
    private static final Duration FIRST_BACK_OFF = Duration.ofMillis(100);
    private static final Duration LONGEST_BACK_OFF = Duration.ofSeconds(2);

    private final LoginCommand command;
    private final int concurrency;
    private final Briefing briefing;
    private final EventLoop loop;
    private final Remote.Events events;
    private final Deque<Recruit> queued;
    private final Map<Integer, Login> logins = new HashMap<>();
    private final Set<Login> underWay = new HashSet<>();

    Logins(
            LoginCommand command,
            List<Recruit> recruits,
            int concurrency,
            Briefing briefing,
            EventLoop loop,
            Remote.Events events) {
        this.command = command;
        this.queued = new ArrayDeque<>(recruits);
        this.concurrency = concurrency;
        this.briefing = briefing;
        this.loop = loop;
        this.events = events;
    }

    @Override
    public void start() {
        while (underWay.size() < concurrency && !queued.isEmpty()) {
            Login login = new Login(queued.remove());
            logins.put(login.recruit.name(), login);
            underWay.add(login);
            events.onBegun(login.recruit.name());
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
            if (login.carrier != null) {
                login.carrier.release(lost.contains(login.recruit.name()));
            }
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
        private final Recruit recruit;
        private @Nullable Carrier carrier;
        private Duration backOff = FIRST_BACK_OFF;
        private Timer retry = Timer.NONE;
        private final Set<SshFailure> failures = EnumSet.noneOf(SshFailure.class);
        private boolean oldClient;
        private boolean wasCut;

        Login(Recruit recruit) {
            this.recruit = recruit;
        }

        void attempt() {
            ProcessBuilder login = command.to(recruit.host(), oldClient);
            LOG.debug("starting daemon {}: {}", recruit.name(), String.join(" ", login.command()));
            failures.clear();
            try {
                carrier = new Carrier(login, List.of(recruit), briefing, loop, this::onLine, this::onExit);
            } catch (IOException | OutOfMemoryError e) {
                events.onChatter(recruit.name(), Trouble.describe(e));
                loop.execute(() -> end(ExitStatus.JRUN_FAILED));
            }
        }

        void cut() {
            wasCut = true;
            if (carrier != null) {
                carrier.kill();
            } else {
                retry.cancel();
                loop.execute(() -> end(SSH_FAILED));
            }
        }

        private void onLine(String line) {
            Progress.sort(line, this::onChatter, this::onProgress);
        }

        private void onChatter(String line) {
            SshFailure.in(line).ifPresent(failures::add);
            if (oldClient || !failures.contains(SshFailure.NO_REMOTE_COMMAND)) {
                events.onChatter(recruit.name(), line);
            }
        }

        private void onProgress(Progress progress) {
            if (carrier != null) {
                carrier.answer(progress);
            }
            events.onProgress(recruit.name(), progress);
            makeRoom();
        }

        private void onExit(int status) {
            carrier = null;
            boolean mayRetry = status == SSH_FAILED && underWay.contains(this) && !wasCut;
            if (mayRetry && !oldClient && failures.contains(SshFailure.NO_REMOTE_COMMAND)) {
                oldClient = true;
                attempt();
            } else if (mayRetry && failures.equals(Set.of(SshFailure.DROPPED))) {
                // The pool's deadline ends the retries, and the jitter keeps them from coming back all at once.
                long delayMs = ThreadLocalRandom.current().nextLong(backOff.toMillis() / 2, backOff.toMillis());
                LOG.debug("{} dropped the login; trying again in {} ms", recruit.host(), delayMs);
                retry = loop.schedule(Duration.ofMillis(delayMs), this::attempt);
                backOff = backOff.compareTo(LONGEST_BACK_OFF) < 0 ? backOff.multipliedBy(2) : backOff;
            } else {
                end(status);
            }
        }

        private void end(int status) {
            if (logins.remove(recruit.name()) != null) {
                events.onEnded(recruit.name(), status);
                makeRoom();
            }
        }

        private void makeRoom() {
            if (underWay.remove(this)) {
                start();
            }
        }
    }
}
