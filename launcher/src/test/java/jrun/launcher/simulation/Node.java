package jrun.launcher.simulation;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jrun.daemon.Daemon;
import jrun.net.Attempt;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.Bootstrap.Member;
import jrun.protocol.LocalMessages;
import jrun.protocol.Progress;
import jrun.protocol.json.Json;
import jrun.rml.Link;
import jrun.rml.link.Linker;
import jrun.start.ChildRelay;
import jrun.start.LoginEvents;

/** A remote host: the ssh that leads to it, and the process round its real {@link Daemon}. */
final class Node {
    private static final Duration LOGIN = Duration.ofMillis(300);
    private static final Duration JAVA_START = Duration.ofMillis(500);
    private static final Duration CHILDRENS_EXIT = Duration.ofSeconds(4);
    private static final int SSH_FAILED = 255;

    private final Member self;
    private final Station launcher;
    private final SimulatedLogins from;
    private final LoginEvents events;
    private final ChildRelay relay = new ChildRelay(news -> say(news.kind(), news.text()));
    private final SimulatedLogins children;
    private final Station station;
    private final SimulatedMachine machine;
    private final Daemon daemon;
    private final Channel words;
    private final Channel stdin;
    private boolean begun;
    private boolean loggedIn;
    private boolean linked;
    private boolean sshEnded;
    private boolean stdinOpen = true;

    Node(SimulatedHosts hosts, Member self, int clusterSize, Station launcher, SimulatedLogins from) {
        World world = hosts.world();
        this.self = self;
        this.launcher = launcher;
        this.from = from;
        this.events = from.events();
        this.station = new Station(self.name(), world);
        this.machine = new SimulatedMachine(world, station.loop());
        this.daemon = new Daemon(
                self.name(),
                clusterSize,
                station.loop(),
                machine,
                Optional.of(station.linker()),
                new LocalMessages(),
                this::onGone);
        this.words = new Channel(world.scheduler(), world.latency());
        this.stdin = new Channel(world.scheduler(), world.latency());
        this.children = new SimulatedLogins(hosts, station, relay);
        daemon.startChildrenWith(children);
        station.tap(world::onDaemonSaid);
    }

    String host() {
        return self.host();
    }

    Station station() {
        return station;
    }

    boolean hasDaemonRunning() {
        return loggedIn && !station.loop().isDead();
    }

    void logIn() {
        begun = true;
        events.onBegun(self.name());
        if (sshEnded || station.loop().isDead()) {
            from.owner().loop().execute(() -> endSsh(SSH_FAILED));
        } else {
            station.loop().soon(LOGIN, this::onLoggedIn);
        }
    }

    /** As the scheduler or an administrator might. */
    void terminateDaemon() {
        station.loop().execute(() -> daemon.quit("it was sent TERM"));
    }

    void killDaemon() {
        machine.onDaemonKilled();
        exit(ExitStatus.of(Signal.KILL), station::kill);
    }

    /** The daemon outlives it, as a remote command does. */
    void killSsh() {
        if (!sshEnded) {
            sshEnded = true;
            if (begun) {
                from.owner().loop().execute(() -> endSsh(SSH_FAILED));
            }
            closeStdin();
        }
    }

    /** Wakes a frozen daemon, and ends one that has no link. */
    void closeStdin() {
        stdin.send(() -> station.whenOnline(() -> {
            station.loop().thaw();
            station.loop().execute(() -> {
                stdinOpen = false;
                if (!linked) {
                    daemon.quit("the launcher gave up waiting");
                }
            });
        }));
    }

    private void onLoggedIn() {
        if (!station.isCutOff()) {
            loggedIn = true;
            say(Progress.Kind.LOGIN, "");
            station.loop().soon(JAVA_START, this::callBack);
        }
    }

    private void callBack() {
        station.serve(daemon::onChildLinked);
        say(Progress.Kind.DIALING, "");
        station.linker().dialRoot(launcher.contact(), List.of(), () -> stdinOpen, new Linker.Caller() {
            @Override
            public void onLinked(Link link) {
                linked = true;
                daemon.onLauncherLinked(link, self.listens() ? Optional.of(station.contact()) : Optional.empty());
            }

            @Override
            public void onFailed(List<Attempt> attempts) {
                attempts.forEach(attempt -> say(Progress.Kind.ATTEMPT, Json.toText(attempt)));
                daemon.quit("no address led to the launcher");
            }
        });
    }

    private void onGone(Optional<String> failure) {
        failure.ifPresent(text -> say(Progress.Kind.FAILED, text));
        if (failure.isPresent()) {
            exit(ExitStatus.JRUN_FAILED, station::close);
        } else {
            children.release();
            relay.whenAllHaveEnded(() -> exit(ExitStatus.SUCCESS, station::close));
            station.loop().schedule(CHILDRENS_EXIT, () -> exit(ExitStatus.SUCCESS, station::close));
        }
    }

    private void exit(int status, Runnable end) {
        if (!station.loop().isDead()) {
            end.run();
            children.release();
            say(Progress.Kind.EXIT, Integer.toString(status));
            overSsh(() -> {
                sshEnded = true;
                endSsh(status);
            });
        }
    }

    private void say(Progress.Kind kind, String text) {
        station.onSaid(new Progress(kind, text).toLine().length());
        overSsh(() -> {
            events.onProgress(self.name(), new Progress(kind, text));
            from.onLoginOver(this);
        });
    }

    private void overSsh(Runnable heard) {
        if (begun) {
            station.whenOnline(() -> words.send(() -> from.owner().loop().take(() -> {
                if (!sshEnded) {
                    heard.run();
                }
            })));
        }
    }

    private void endSsh(int status) {
        events.onEnded(self.name(), status);
        from.onLoginOver(this);
    }
}
