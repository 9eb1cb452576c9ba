package jrun.launcher.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.Plan;
import jrun.launcher.plan.WorkingDirectory;
import jrun.launcher.rendezvous.Leader;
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
import jrun.protocol.MemberRun;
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
    private final EventLoop loop;
    private final Consumer<String> warn;
    private final Optional<Leader> leader;
    private final List<Starter> starters = new ArrayList<>();

    /** One for each route by which daemons have been started. */
    private final Map<Route, Entrance> entrances = new EnumMap<>(Route.class);

    private final List<Network> networks = new CopyOnWriteArrayList<>();
    private final Route firstRoute;

    /** The first, to which those are added that a daemon could not make. */
    private @Nullable Logins logins;

    private @Nullable JobGres gres;
    private volatile List<InetSocketAddress> advertised = List.of();
    private boolean stopped;

    /** What all the daemons that call back by one route are told. */
    private record Entrance(Route route, Advertisement advertisement, BootstrapInput input) {}

    /** Under Slurm, it blocks for a moment to ask about the job. */
    public RemoteHosts(
            Settings settings,
            Plan plan,
            Invocation invocation,
            Secret secret,
            Optional<Leader> leader,
            EventLoop loop,
            Consumer<String> warn) {
        this.leader = leader;
        this.secret = secret;
        this.settings = settings;
        this.plan = plan;
        this.invocation = invocation;
        this.loop = loop;
        this.warn = warn;
        this.firstRoute = routeTo(plan.hosts());
        if (!plan.hosts().stream().allMatch(Host::local)) {
            gres(warn);
        }
    }

    /** The addresses that daemons were told to dial. */
    public List<InetSocketAddress> advertised() {
        return advertised;
    }

    /** Why the launcher could not take a daemon's call, if that has happened. */
    public Optional<String> acceptFailure() {
        return networks.stream()
                .flatMap(network -> network.acceptFailure().stream())
                .findFirst();
    }

    @Override
    public void start(List<Member> members, int clusterSize, StartEvents events) {
        // The reserve's hosts have the names after the others'.
        if (members.get(0).name() > plan.hosts().size()) {
            startFromReserve(members, clusterSize, events);
            return;
        } else if (logins != null) {
            logins.start(stopped ? List.of() : members);
            return;
        }
        try {
            begin(members, prepare(firstRoute), clusterSize, events);
        } catch (UsageException e) {
            loop.execute(() -> events.onUnable(e.status(), String.valueOf(e.getMessage())));
        }
    }

    @Override
    public void stopStarting() {
        stopped = true;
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
        return plan.startMethod() != StartMethod.SLURM && leader.isEmpty() && !entrances.containsKey(Route.TUNNEL);
    }

    /** After the loop has stopped. */
    public void close() {
        networks.forEach(Network::close);
    }

    /** Jobs are running by now, so what may block is done off the loop. */
    private void startFromReserve(List<Member> members, int clusterSize, StartEvents events) {
        Route route = firstRoute == Route.LOOPBACK ? routeTo(plan.reserve()) : firstRoute;
        Threads.start("prepare logins", () -> {
            try {
                gres(text -> loop.execute(() -> warn.accept(text)));
                Entrance prepared = prepare(route);
                loop.execute(() -> begin(members, prepared, clusterSize, events));
            } catch (UsageException e) {
                loop.execute(() -> fail(members, e, events));
            }
        });
    }

    private static void fail(List<Member> members, UsageException why, StartEvents events) {
        for (Member member : members) {
            events.onBegun(member.name());
            events.onOtherLine(member.name(), String.valueOf(why.getMessage()));
            events.onEnded(member.name(), why.status());
        }
    }

    private synchronized JobGres gres(Consumer<String> warnings) {
        if (gres == null) {
            gres = plan.startMethod() == StartMethod.SLURM
                    ? JobGres.ask(invocation.environment(), warnings)
                    : JobGres.UNNAMED;
        }
        return gres;
    }

    private Entrance prepare(Route route) throws UsageException {
        try {
            return new Entrance(
                    route,
                    Advertisement.prepare(route, settings),
                    new BootstrapInput(
                            plan.startMethod(), settings.oobTunnel(), settings.java(), invocation.environment()));
        } catch (IOException e) {
            throw new UsageException(ErrorText.describe(e), ExitStatus.JRUN_FAILED);
        }
    }

    private void begin(List<Member> members, Entrance prepared, int clusterSize, StartEvents events) {
        if (stopped) {
            return;
        }
        Entrance open = entrances.putIfAbsent(prepared.route, prepared);
        BootstrapInput input = (open == null ? prepared : open).input;
        if (plan.startMethod() == StartMethod.SLURM) {
            SrunCommand srun = new SrunCommand(settings, plan, gres(warn));
            for (List<Member> step : srun.steps(members)) {
                SlurmStep started = new SlurmStep(srun.forStep(step), step, input, loop, events);
                starters.add(started);
                started.start();
            }
        } else if (leader.isPresent()) {
            starters.add(leader.get().start(members, input, events));
        } else {
            Map<String, Host> hosts = plan.allHosts().stream().collect(Collectors.toMap(Host::name, host -> host));
            LoginCommand login =
                    new LoginCommand(settings.loginAgent(), plan.startMethod(), invocation.environment(), hosts::get);
            Logins created =
                    new Logins(login, settings.concurrentLogins(), settings.waitForHosts(), input, loop, events);
            starters.add(created);
            logins = logins == null ? created : logins;
            created.start(members);
        }
        if (open == null) {
            Threads.start("listen", () -> listen(prepared, members, clusterSize, events));
        }
    }

    private Route routeTo(List<Host> hosts) {
        if (leader.isPresent()) {
            return Route.NETWORK;
        } else if (plan.startMethod() == StartMethod.FORK || hosts.stream().allMatch(Host::own)) {
            return Route.LOOPBACK;
        }
        return settings.oobTunnel() ? Route.TUNNEL : Route.NETWORK;
    }

    private void listen(Entrance entrance, List<Member> first, int clusterSize, StartEvents events) {
        Route route = entrance.route;
        try {
            LinkTiming timing = new LinkTiming(settings.heartbeatTimeout());
            Network listening = new TcpNetwork(
                    new OobConfig(
                            Messenger.LAUNCHER,
                            secret,
                            route == Route.TUNNEL ? PortRange.ANY : settings.oobPorts(),
                            route != Route.NETWORK,
                            settings.connectTimeout(),
                            settings.callbackTimeout(),
                            timing,
                            settings.encrypt()),
                    loop);
            networks.add(listening);
            int port = new Linker(listening, timing, loop).listen(events::onLinked);
            advertised = entrance.advertisement.addresses(port);
            String contact = new Contact(Messenger.LAUNCHER, advertised).toUri();
            entrance.input.complete(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                    members -> bootstrap(route, contact, clusterSize, members));
        } catch (IOException | UncheckedIOException e) {
            loop.execute(() -> {
                first.forEach(member -> events.onOtherLine(member.name(), ErrorText.describe(e)));
                events.onUnable(ExitStatus.JRUN_FAILED, ErrorText.describe(e));
            });
        }
    }

    private Bootstrap bootstrap(Route route, String contact, int clusterSize, List<Member> members) {
        return new Bootstrap(
                contact,
                secret.toHex(),
                clusterSize,
                MemberRun.of(members),
                route,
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
