package jrun.launcher.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.Plan;
import jrun.launcher.plan.WorkingDirectory;
import jrun.net.Contact;
import jrun.net.PortRange;
import jrun.net.Secret;
import jrun.oob.LinkTiming;
import jrun.oob.Network;
import jrun.oob.OobConfig;
import jrun.oob.TcpNetwork;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.Threads;
import jrun.protocol.Bootstrap;
import jrun.protocol.Bootstrap.Member;
import jrun.protocol.Bootstrap.Route;
import jrun.protocol.Messenger;
import jrun.rml.EventLoop;
import jrun.rml.link.Linker;
import jrun.start.BootstrapInput;
import jrun.start.Host;
import jrun.start.LoginCommand;
import jrun.start.Logins;
import jrun.start.SlurmStep;
import jrun.start.StartEvents;
import jrun.start.StartMethod;
import jrun.start.Starter;
import org.jspecify.annotations.Nullable;

/** The real {@link Remote}. Logins begin at once, and the launcher's listener starts while they are under way. */
public final class RemoteHosts implements Remote {
    private final Settings settings;
    private final Plan plan;
    private final Invocation invocation;
    private final Secret secret;
    private final JobGres gres;
    private final EventLoop loop;
    private final List<Starter> starters = new ArrayList<>();
    private volatile @Nullable Network network;
    private volatile List<InetSocketAddress> advertised = List.of();

    /** Under Slurm, it blocks for a moment to ask about the job. */
    public RemoteHosts(
            Settings settings, Plan plan, Invocation invocation, Secret secret, EventLoop loop, Consumer<String> warn) {
        boolean needsSrun = plan.startMethod() == StartMethod.SLURM
                && !plan.hosts().stream().allMatch(Host::local);
        this.gres = needsSrun ? JobGres.ask(invocation.environment(), warn) : JobGres.UNNAMED;
        this.secret = secret;
        this.settings = settings;
        this.plan = plan;
        this.invocation = invocation;
        this.loop = loop;
    }

    /** The addresses that daemons were told to dial. */
    public List<InetSocketAddress> advertised() {
        return advertised;
    }

    /** Why the launcher could not take a daemon's call, if that has happened. */
    public Optional<String> acceptFailure() {
        Network current = network;
        return current == null ? Optional.empty() : current.acceptFailure();
    }

    @Override
    public void start(List<Member> members, int clusterSize, StartEvents events) {
        Advertisement advertisement;
        BootstrapInput input;
        try {
            advertisement = Advertisement.prepare(route(), settings);
            input = new BootstrapInput(
                    plan.startMethod(), settings.oobTunnel(), settings.java(), invocation.environment());
        } catch (UsageException e) {
            loop.execute(() -> events.onUnable(e.status(), String.valueOf(e.getMessage())));
            return;
        } catch (IOException e) {
            loop.execute(() -> events.onUnable(ExitStatus.JRUN_FAILED, ErrorText.describe(e)));
            return;
        }
        if (plan.startMethod() == StartMethod.SLURM) {
            SrunCommand srun = new SrunCommand(settings, plan, gres);
            for (List<Member> step : srun.steps(members)) {
                SlurmStep started = new SlurmStep(srun.forStep(step), step, input, loop, events);
                starters.add(started);
                started.start();
            }
        } else {
            LoginCommand login = new LoginCommand(settings.loginAgent(), plan.startMethod(), plan.hosts());
            Logins logins = new Logins(login, members, settings.concurrentLogins(), input, loop, events);
            starters.add(logins);
            logins.start();
        }
        Threads.start("listen", () -> listen(advertisement, clusterSize, input, events));
    }

    @Override
    public void stopStarting() {
        starters.forEach(Starter::stopStarting);
    }

    @Override
    public void release(Set<Integer> lost) {
        starters.forEach(starter -> starter.release(lost));
    }

    @Override
    public void cut(int daemon) {
        starters.forEach(starter -> starter.cut(daemon));
    }

    @Override
    public void dismiss(int daemon) {
        starters.forEach(starter -> starter.dismiss(daemon));
    }

    @Override
    public boolean daemonsOutliveTheirLogins() {
        return plan.startMethod() != StartMethod.SLURM && route() != Route.TUNNEL;
    }

    /** After the loop has stopped. */
    public void close() {
        Network current = network;
        if (current != null) {
            current.close();
        }
    }

    private Route route() {
        if (plan.staysOnThisMachine()) {
            return Route.LOOPBACK;
        }
        return settings.oobTunnel() ? Route.TUNNEL : Route.NETWORK;
    }

    private void listen(Advertisement advertisement, int clusterSize, BootstrapInput input, StartEvents events) {

        try {
            LinkTiming timing = new LinkTiming(settings.heartbeatTimeout());
            Network listening = new TcpNetwork(
                    new OobConfig(
                            Messenger.LAUNCHER,
                            secret,
                            route() == Route.TUNNEL ? PortRange.ANY : settings.oobPorts(),
                            route() != Route.NETWORK,
                            settings.connectTimeout(),
                            settings.callbackTimeout(),
                            timing,
                            settings.encrypt()),
                    loop);
            network = listening;
            int port = new Linker(listening, timing, loop).listen(events::onLinked);
            advertised = advertisement.addresses(port);
            String contact = new Contact(Messenger.LAUNCHER, advertised).toUri();
            input.complete(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                    members -> bootstrap(contact, clusterSize, members));
        } catch (IOException | UncheckedIOException e) {
            loop.execute(() -> events.onUnable(ExitStatus.JRUN_FAILED, ErrorText.describe(e)));
        }
    }

    private Bootstrap bootstrap(String contact, int clusterSize, List<Member> members) {
        return new Bootstrap(
                contact,
                secret.toHex(),
                clusterSize,
                members,
                route(),
                settings.oobInclude(),
                settings.oobExclude(),
                settings.oobPorts().toString(),
                settings.connectTimeout(),
                settings.callbackTimeout(),
                settings.heartbeatTimeout(),
                settings.encrypt(),
                List.copyOf(settings.trace()),
                plan.examined().map(WorkingDirectory::name));
    }
}
