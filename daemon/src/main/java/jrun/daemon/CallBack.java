package jrun.daemon;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.daemon.files.Cache;
import jrun.daemon.process.LinuxMachine;
import jrun.daemon.process.RankLinks;
import jrun.net.Addresses;
import jrun.net.Attempt;
import jrun.net.Contact;
import jrun.net.InterfaceFilter;
import jrun.net.Interfaces;
import jrun.net.LocalAddress;
import jrun.net.PortRange;
import jrun.net.Secret;
import jrun.oob.InterfaceSurvey;
import jrun.oob.LinkTiming;
import jrun.oob.Network;
import jrun.oob.OobConfig;
import jrun.oob.TcpNetwork;
import jrun.os.ErrorText;
import jrun.os.Installation;
import jrun.os.Threads;
import jrun.os.exec.Directories;
import jrun.protocol.Bootstrap;
import jrun.protocol.LocalMessages;
import jrun.protocol.Messenger;
import jrun.protocol.Progress;
import jrun.protocol.json.Json;
import jrun.rml.Link;
import jrun.rml.ThreadLoop;
import jrun.rml.link.Linker;
import jrun.start.Preload;
import org.slf4j.LoggerFactory;

/** Gives a remote {@link Daemon} its network and dials the launcher, telling it of each step over ssh or srun. */
final class CallBack {
    private final Bootstrap bootstrap;
    private final Bootstrap.Member self;
    private final Map<String, String> environment;
    private final ParentChannel parent;
    private final ThreadLoop loop = new ThreadLoop();
    private final Network network;
    private final Linker linker;
    private final Daemon daemon;
    private final ChildLogins children;
    private Optional<String> failure = Optional.empty();
    private final boolean inStep;
    private boolean linked;

    /** ssh and srun close it when the launcher dies, so while it is open, a refusal may be a firewall's. */
    private boolean stdinOpen;

    /** @param inStep whether srun has started this daemon */
    CallBack(
            Bootstrap bootstrap,
            Bootstrap.Member self,
            Map<String, String> environment,
            ParentChannel parent,
            boolean inStep) {
        this.inStep = inStep;
        this.bootstrap = bootstrap;
        this.self = self;
        this.environment = environment;
        this.parent = parent;
        boolean loopback = bootstrap.route() == Bootstrap.Route.LOOPBACK;
        Secret secret = Secret.fromHex(bootstrap.secret());
        PortRange ports = PortRange.parse(bootstrap.ports());
        LinkTiming timing = new LinkTiming(bootstrap.heartbeatTimeout());
        this.network = new TcpNetwork(
                new OobConfig(
                        self.name(),
                        secret,
                        ports,
                        loopback,
                        bootstrap.connectTimeout(),
                        bootstrap.callbackTimeout(),
                        timing,
                        bootstrap.encrypt()),
                loop);
        this.linker = new Linker(network, timing, loop);
        LinuxMachine machine = LinuxMachine.ofDaemon(
                environment,
                secret,
                new RankLinks(
                        ports,
                        loopback,
                        InterfaceFilter.of(bootstrap.include(), bootstrap.exclude()),
                        bootstrap.connectTimeout(),
                        bootstrap.heartbeatTimeout(),
                        bootstrap.encrypt()),
                inStep);
        machine.expectJobs();
        this.daemon = new Daemon(
                self.name(),
                bootstrap.clusterSize(),
                loop,
                machine,
                Optional.of(linker),
                new LocalMessages(),
                this::onGone);
        this.children = new ChildLogins(bootstrap, parent, loop);
        daemon.startChildrenWith(children);
    }

    /** Returns when the daemon is gone, with what went wrong, if anything did. */
    Optional<String> serve() throws IOException, InterruptedException {
        DaemonSignals signals = new DaemonSignals(daemon, loop, inStep);
        signals.install();
        Optional<Contact> own = listen(surveyInterfaces());
        Contact launcher = findLauncher();
        parent.say(Progress.Kind.DIALING, "");
        bootstrap.directory().ifPresent(this::examine);
        if (bootstrap.directory().isPresent() && bootstrap.route() != Bootstrap.Route.TUNNEL) {
            probeAndDial(launcher, own);
        } else {
            linker.dialRoot(launcher, sshClient(), () -> stdinOpen, new Dial(own, true));
        }
        // The script that fetched jrun's files has left this to Java.
        Threads.start("cache", () -> Cache.keepIfCached(Installation.current().directory()));
        Preload.holdOpenSoon(loop);
        loop.run();
        signals.close();
        network.close();
        return failure;
    }

    private List<InetAddress> surveyInterfaces() throws IOException {
        if (bootstrap.route() == Bootstrap.Route.LOOPBACK) {
            return List.of(InetAddress.getLoopbackAddress());
        }
        Interfaces interfaces = InterfaceSurvey.traced(InterfaceFilter.of(bootstrap.include(), bootstrap.exclude()));
        for (LocalAddress address : interfaces.all()) {
            if (!address.address().isLoopbackAddress() && !address.address().isLinkLocalAddress()) {
                parent.say(Progress.Kind.INTERFACE, address.describe());
            }
        }
        List<InetAddress> usable = new ArrayList<>();
        interfaces.usable().forEach(address -> usable.add(address.address()));
        return usable;
    }

    /** A daemon that cannot listen is no reason to fail: its children stay with the launcher. */
    private Optional<Contact> listen(List<InetAddress> addresses) {
        if (!self.listens() || addresses.isEmpty()) {
            return Optional.empty();
        }
        try {
            int port = linker.listen(daemon::onChildLinked);
            List<InetSocketAddress> advertised = new ArrayList<>();
            addresses.forEach(address -> advertised.add(new InetSocketAddress(address, port)));
            return Optional.of(new Contact(self.name(), advertised));
        } catch (IOException e) {
            LoggerFactory.getLogger("jrun.oob").debug("cannot listen for other daemons: {}", e.getMessage());
            return Optional.empty();
        }
    }

    private Contact findLauncher() throws IOException {
        if (bootstrap.route() == Bootstrap.Route.TUNNEL) {
            return new Contact(Messenger.LAUNCHER, List.of(parent.openTunnel()));
        }
        stdinOpen = true;
        parent.watch(() -> loop.execute(this::onParentGone));
        return Contact.parse(bootstrap.contact());
    }

    /** Once there is a link, it alone says when to go, since ssh may end at any time. */
    private void onParentGone() {
        stdinOpen = false;
        if (!linked) {
            daemon.quit("the launcher gave up waiting");
        }
    }

    /** The address that ssh came from is the best guess at one that leads back. */
    private List<InetAddress> sshClient() {
        String client = environment.getOrDefault("SSH_CONNECTION", "").split(" ", 2)[0];
        return Addresses.parseLiteral(client).map(List::of).orElse(List.of());
    }

    private void examine(String directory) {
        parent.say(Progress.Kind.FILE_LIMIT, ErrorText.openFileLimit());
        parent.say(
                Progress.Kind.DIRECTORY,
                String.valueOf(Directories.fault(directory).isEmpty()));
    }

    private void probeAndDial(Contact launcher, Optional<Contact> own) {
        network.probe(launcher, attempts -> {
            attempts.forEach(this::sayAttempt);
            List<InetAddress> working = attempts.stream()
                    .filter(attempt -> attempt.outcome() == Attempt.Outcome.CONNECTED)
                    .map(attempt -> Addresses.parseWithPort(attempt.target())
                            .orElseThrow()
                            .getAddress())
                    .toList();
            if (!working.isEmpty()) {
                linker.dialRoot(launcher, working, () -> stdinOpen, new Dial(own, false));
            } else {
                daemon.quit(Dial.UNREACHABLE);
            }
        });
    }

    private void sayAttempt(Attempt attempt) {
        parent.say(Progress.Kind.ATTEMPT, Json.toText(attempt));
    }

    private void onGone(Optional<String> why) {
        failure = why;
        children.close(why.isEmpty(), loop::stop);
    }

    private final class Dial implements Linker.Caller {
        static final String UNREACHABLE = "no address led to the launcher";

        private final Optional<Contact> own;
        private final boolean reportsAttempts;

        Dial(Optional<Contact> own, boolean reportsAttempts) {
            this.own = own;
            this.reportsAttempts = reportsAttempts;
        }

        @Override
        public void onAttemptFailed(Attempt attempt) {
            if (reportsAttempts) {
                sayAttempt(attempt);
            }
        }

        @Override
        public void onLinked(Link link) {
            linked = true;
            daemon.onLauncherLinked(link, own);
        }

        @Override
        public void onFailed(List<Attempt> attempts) {
            attempts.forEach(this::onAttemptFailed);
            daemon.quit(UNREACHABLE);
        }
    }
}
