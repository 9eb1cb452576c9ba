package jrun.launcher.start;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import jrun.daemon.ExitStatus;
import jrun.daemon.boot.Bootstrap;
import jrun.daemon.boot.Bootstrap.Recruit;
import jrun.daemon.boot.Bootstrap.Route;
import jrun.daemon.message.Messenger;
import jrun.daemon.os.Threads;
import jrun.daemon.os.Trouble;
import jrun.launcher.allocation.Host;
import jrun.launcher.allocation.StartMethod;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.Settings;
import jrun.launcher.options.UsageException;
import jrun.launcher.placement.Plan;
import jrun.launcher.placement.WorkingDirectory;
import jrun.net.Contact;
import jrun.net.PortRange;
import jrun.net.Secret;
import jrun.oob.Network;
import jrun.oob.OobConfig;
import jrun.oob.TcpNetwork;
import jrun.rml.EventLoop;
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
    public void start(List<Recruit> recruits, int poolSize, Events events) {
        Advertisement advertisement;
        Briefing briefing;
        try {
            advertisement = Advertisement.prepare(route(), settings);
            briefing = new Briefing(settings, invocation, plan.startMethod());
        } catch (UsageException e) {
            loop.execute(() -> events.onUnable(e.status(), String.valueOf(e.getMessage())));
            return;
        } catch (IOException e) {
            loop.execute(() -> events.onUnable(ExitStatus.JRUN_FAILED, Trouble.describe(e)));
            return;
        }
        if (plan.startMethod() == StartMethod.SLURM) {
            SrunCommand srun = new SrunCommand(settings, plan, gres);
            for (List<Recruit> step : srun.steps(recruits)) {
                starters.add(new SlurmStep(srun.forStep(step), step, briefing, loop, events));
            }
        } else {
            LoginCommand login = new LoginCommand(settings, plan);
            starters.add(new Logins(login, recruits, settings.concurrentLogins(), briefing, loop, events));
        }
        starters.forEach(Starter::start);
        Threads.start("listen", () -> listen(advertisement, poolSize, briefing, events));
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

    private void listen(Advertisement advertisement, int poolSize, Briefing briefing, Events events) {

        try {
            Network listening = new TcpNetwork(
                    new OobConfig(
                            Messenger.LAUNCHER,
                            secret,
                            route() == Route.TUNNEL ? PortRange.ANY : settings.oobPorts(),
                            route() != Route.NETWORK,
                            settings.connectTimeout(),
                            settings.callbackTimeout(),
                            settings.heartbeatTimeout()),
                    loop);
            network = listening;
            int port = listening.listen(events::onLinked);
            advertised = advertisement.addresses(port);
            String contact = new Contact(Messenger.LAUNCHER, advertised).toUri();
            briefing.complete(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                    recruits -> bootstrap(contact, poolSize, recruits));
        } catch (IOException e) {
            loop.execute(() -> events.onUnable(ExitStatus.JRUN_FAILED, Trouble.describe(e)));
        }
    }

    private Bootstrap bootstrap(String contact, int poolSize, List<Recruit> recruits) {
        return new Bootstrap(
                contact,
                secret.toHex(),
                poolSize,
                recruits,
                route(),
                settings.oobInclude(),
                settings.oobExclude(),
                settings.oobPorts().toString(),
                settings.connectTimeout(),
                settings.callbackTimeout(),
                settings.heartbeatTimeout(),
                List.copyOf(settings.trace()),
                plan.examined().map(WorkingDirectory::name));
    }
}
