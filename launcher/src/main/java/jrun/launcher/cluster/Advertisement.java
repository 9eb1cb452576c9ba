package jrun.launcher.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.UsageException;
import jrun.net.Addresses;
import jrun.net.InterfaceFilter;
import jrun.net.Interfaces;
import jrun.oob.InterfaceSurvey;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.Threads;
import jrun.protocol.Bootstrap.Route;

/** The addresses at which daemons may find the launcher. Port 0 stands for the one that it comes to listen on. */
final class Advertisement {
    private final List<InetSocketAddress> addresses;

    private Advertisement(List<InetSocketAddress> addresses) {
        this.addresses = addresses;
    }

    static Advertisement prepare(Route route, Settings settings) throws UsageException {
        if (route != Route.NETWORK) {
            return new Advertisement(List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)));
        }
        List<InetSocketAddress> addresses = new ArrayList<>();
        for (String extra : settings.oobAdvertise()) {
            addresses.addAll(resolve(extra, settings.connectTimeout()));
        }
        Interfaces interfaces;
        try {
            interfaces = InterfaceSurvey.traced(InterfaceFilter.of(settings.oobInclude(), settings.oobExclude()));
        } catch (IOException e) {
            throw new UsageException(
                    "cannot list this host's interfaces: " + ErrorText.describe(e), ExitStatus.JRUN_FAILED);
        }
        interfaces.usable().forEach(local -> addresses.add(new InetSocketAddress(local.address(), 0)));
        if (addresses.isEmpty()) {
            throw nothingUsable(interfaces, settings);
        }
        return new Advertisement(addresses);
    }

    List<InetSocketAddress> addresses(int port) {
        return addresses.stream()
                .map(address -> address.getPort() == 0 ? new InetSocketAddress(address.getAddress(), port) : address)
                .distinct()
                .toList();
    }

    private static UsageException nothingUsable(Interfaces interfaces, Settings settings) {
        String filters = settings.interfaceFilters();
        boolean filtered = !filters.isEmpty();
        StringBuilder text = new StringBuilder(
                filtered
                        ? filters + " leaves no interface to call back on. This host has:"
                        : "this host has no interface that daemons could call back on; try --oob-tunnel. It has:");
        for (Interfaces.Skipped skipped : interfaces.skipped()) {
            text.append("\n  ")
                    .append(skipped.address().describe())
                    .append(": ")
                    .append(skipped.reason());
        }
        return new UsageException(text.toString(), filtered ? ExitStatus.BAD_INPUT : ExitStatus.JRUN_FAILED);
    }

    /** The one look-up in DNS that jrun ever makes, and only for a name that the user gave. */
    private static List<InetSocketAddress> resolve(String text, Duration deadline) throws UsageException {
        Optional<InetSocketAddress> numeric = Addresses.parseLiteral(text.replaceAll("^\\[(.*)]$", "$1"))
                .map(address -> new InetSocketAddress(address, 0))
                .or(() -> Addresses.parseWithPort(text));
        if (numeric.isPresent()) {
            return List.of(numeric.get());
        }
        String[] hostAndPort = text.split(":", 2);
        int port = hostAndPort.length == 2 ? Integer.parseInt(hostAndPort[1]) : 0;
        FutureTask<InetAddress[]> lookUp = new FutureTask<>(() -> InetAddress.getAllByName(hostAndPort[0]));
        Threads.start("dns", lookUp);
        try {
            return Stream.of(lookUp.get(deadline.toMillis(), TimeUnit.MILLISECONDS))
                    .map(address -> new InetSocketAddress(address, port))
                    .toList();
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            throw new UsageException(
                    "--oob-advertise: cannot resolve " + hostAndPort[0] + "; give its address instead");
        }
    }
}
