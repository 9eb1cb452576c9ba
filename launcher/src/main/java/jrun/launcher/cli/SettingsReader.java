package jrun.launcher.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jrun.launcher.text.Text;
import jrun.net.Addresses;
import jrun.net.InterfaceFilter;
import jrun.net.Interfaces;
import jrun.net.LocalAddress;
import jrun.net.PortRange;
import jrun.protocol.spec.Framework;

/** Checks each setting, and fills in the defaults. */
final class SettingsReader {
    private static final Duration BRIEF = Duration.ofSeconds(5);
    private static final Duration PATIENT = Duration.ofSeconds(30);

    /** Long enough to pull an image. */
    static final Duration WAIT_FOR_PODS = Duration.ofMinutes(10);

    private static final int DEFAULT_RADIX = 64;
    private static final int DEFAULT_LOGINS = 32;
    private static final int MAX_PORT = 65_535;
    private static final List<String> TOPICS = List.of("oob", "rml", "launch");

    private final Options options;

    SettingsReader(Options options) {
        this.options = options;
    }

    Settings read() throws UsageException {
        List<String> agent = agent();
        List<String> agentArguments = arguments(Option.AGENT_ARGUMENTS);
        // With ssh named as the agent, jrun still gives it its own options.
        boolean ssh = agent.get(0).equals("ssh");
        if (ssh) {
            agentArguments.addAll(0, agent.subList(1, agent.size()));
        }
        Duration callbackTimeout = positive(Option.CALLBACK_TIMEOUT, PATIENT);

        return new Settings(
                interfaces(Option.OOB_INCLUDE),
                interfaces(Option.OOB_EXCLUDE),
                ports(),
                advertised(),
                options.isOn(Option.OOB_TUNNEL),
                connectTimeout(callbackTimeout),
                callbackTimeout,
                positive(Option.HEARTBEAT_TIMEOUT, PATIENT),
                duration(Option.KILL_GRACE, BRIEF),
                options.number(Option.RADIX, 1, DEFAULT_RADIX),
                trace(),
                nonEmpty(Option.JAVA),
                ssh ? Optional.empty() : Optional.of(List.copyOf(agent)),
                List.copyOf(agentArguments),
                List.copyOf(arguments(Option.SRUN_ARGUMENTS)),
                options.number(Option.CONCURRENT_LOGINS, 1, DEFAULT_LOGINS),
                timeout(),
                options.isOn(Option.KEEP_GOING),
                positive(Option.STALL_NOTICE, PATIENT),
                options.isOn(Option.ENCRYPT),
                limit(Option.IDLE_TIMEOUT),
                options.number(Option.MAX_RESTARTS, 0, 0),
                ulfm(),
                options.isOn(Option.MPI_CHECK),
                framework(),
                options.isOn(Option.SUMMARY) || options.has(Option.EVENTS),
                duration(Option.WAIT_FOR_HOSTS, options.has(Option.RENDEZVOUS) ? WAIT_FOR_PODS : Duration.ZERO),
                rendezvous(),
                options.isOn(Option.TREE_LAUNCH));
    }

    Optional<Duration> timeout() throws UsageException {
        return limit(Option.TIMEOUT);
    }

    /** A time of 0 stands for no limit. */
    private Optional<Duration> limit(Option option) throws UsageException {
        Duration limit = duration(option, Duration.ZERO);
        return limit.isZero() ? Optional.empty() : Optional.of(limit);
    }

    private boolean ulfm() throws UsageException {
        Optional<Value> kind = options.last(Option.WITH_FT);
        return switch (kind.map(Value::keyword).orElse("none")) {
            case "ulfm", "mpi" -> true;
            case "none", "no" -> false;
            default -> throw kind.orElseThrow().refusal("expected ulfm or none");
        };
    }

    private Optional<Framework> framework() throws UsageException {
        Optional<Value> name = options.last(Option.FRAMEWORK);
        return switch (name.map(Value::keyword).orElse("none")) {
            case "torch", "pytorch" -> Optional.of(Framework.TORCH);
            case "jax" -> Optional.of(Framework.JAX);
            case "none" -> Optional.empty();
            default -> throw name.orElseThrow().refusal("expected torch, jax or none");
        };
    }

    private Optional<Settings.Rendezvous> rendezvous() throws UsageException {
        Value place = options.last(Option.RENDEZVOUS).orElse(null);
        Optional<String> secretFile = nonEmpty(Option.SECRET_FILE);
        if (place == null) {
            for (Option companion : List.of(Option.NODES, Option.SECRET_FILE)) {
                Optional<Value> typed = options.last(companion).filter(Value::isTyped);
                if (typed.isPresent()) {
                    throw new UsageException(typed.get().origin() + " goes with --rendezvous HOST:PORT");
                }
            }
            return Optional.empty();
        }
        String text = place.text().strip();
        int colon = text.lastIndexOf(':');
        String host = text.substring(0, Math.max(0, colon));
        boolean bracketed = host.startsWith("[") && host.endsWith("]");
        host = bracketed ? host.substring(1, host.length() - 1) : host;
        int port = Text.number(text.substring(colon + 1));
        if (!(bracketed ? HostNames.isIpv6Address(host) : HostNames.isHostName(host)) || port < 1 || port > MAX_PORT) {
            throw place.refusal("expected a host and a port, as in n1:29400 or [fd00::4]:29400");
        } else if (!options.has(Option.NODES) || secretFile.isEmpty()) {
            throw new UsageException(place.origin() + " needs --nodes N and --secret-file FILE");
        }
        return Optional.of(new Settings.Rendezvous(host, port, options.number(Option.NODES, 1, 1), secretFile.get()));
    }

    private List<String> agent() throws UsageException {
        Optional<Value> agent = options.last(Option.LAUNCH_AGENT);
        if (agent.isEmpty()) {
            Optional<Value> launcher = options.last(Option.LAUNCHER);
            return List.of(launcher.isPresent() && launcher.get().keyword().equals("rsh") ? "rsh" : "ssh");
        }
        List<String> words = agent.get().shellWords();
        if (words.isEmpty() || words.get(0).isEmpty()) {
            throw agent.get().refusal("expected a command");
        }
        return words;
    }

    private List<String> arguments(Option option) throws UsageException {
        List<String> words = new ArrayList<>();
        for (Value value : options.all(option)) {
            words.addAll(value.shellWords());
        }
        // Slurm puts this into the other launchers' variables, whether they will run srun or ssh.
        words.removeAll(List.of("--external-launcher"));
        return words;
    }

    private List<String> interfaces(Option option) throws UsageException {
        for (Value value : options.all(option)) {
            try {
                InterfaceFilter.of(value.items(), List.of());
            } catch (IllegalArgumentException e) {
                throw new UsageException(value.origin() + ": " + e.getMessage() + existingInterfaces());
            }
        }
        return options.items(option);
    }

    private static String existingInterfaces() {
        StringBuilder text = new StringBuilder(". This host has:");
        try {
            for (LocalAddress address : Interfaces.survey(InterfaceFilter.ALL).all()) {
                text.append("\n  ").append(address.describe());
            }
            return text.toString();
        } catch (IOException e) {
            return "";
        }
    }

    /** Open MPI has a parameter for each address family; jrun has one listener, which may use any of their ports. */
    private PortRange ports() throws UsageException {
        PortRange ports = PortRange.ANY;
        for (Value value : options.all(Option.OOB_PORTS)) {
            try {
                PortRange more = PortRange.parse(value.text());
                ports = ports.isAny() || more.isAny() ? more : PortRange.parse(ports + "," + more);
            } catch (IllegalArgumentException e) {
                throw new UsageException(value.origin() + ": " + e.getMessage() + existingInterfaces());
            }
        }
        return ports;
    }

    private List<String> advertised() throws UsageException {
        for (Value value : options.all(Option.OOB_ADVERTISE)) {
            for (String item : value.items()) {
                if (!isAddress(item)) {
                    throw value.as(value.option(), item)
                            .refusal("expected a name or an address, and perhaps a port: gate, 10.0.0.4:5000,"
                                    + " [fd00::4]:5000" + existingInterfaces());
                }
            }
        }
        return options.items(Option.OOB_ADVERTISE);
    }

    private static boolean isAddress(String text) {
        if (Addresses.parseLiteral(text).isPresent()
                || Addresses.parseWithPort(text).isPresent()) {
            return true;
        }
        String[] parts = text.split(":", 2);
        int port = parts.length == 2 ? Text.number(parts[1]) : 1;
        return HostNames.isHostName(parts[0]) && port >= 1 && port <= MAX_PORT;
    }

    /** The default gives way to a short call-back timeout; a time that the user chose does not. */
    private Duration connectTimeout(Duration callbackTimeout) throws UsageException {
        Duration connect = positive(Option.CONNECT_TIMEOUT, BRIEF);
        if (connect.compareTo(callbackTimeout) <= 0) {
            return connect;
        }
        Optional<Value> chosen = options.last(Option.CONNECT_TIMEOUT);
        if (chosen.isEmpty()) {
            return callbackTimeout;
        }
        String limit = options.last(Option.CALLBACK_TIMEOUT).map(Value::text).orElse(PATIENT.toSeconds() + "s");
        throw chosen.get()
                .refusal("one attempt cannot outlast --callback-timeout, which is " + limit + "; raise that too");
    }

    private Duration positive(Option option, Duration otherwise) throws UsageException {
        Duration duration = duration(option, otherwise);
        if (duration.isZero()) {
            throw options.last(option).orElseThrow().refusal("the time must be more than 0");
        }
        return duration;
    }

    private Duration duration(Option option, Duration otherwise) throws UsageException {
        Optional<Value> value = options.last(option);
        return value.isPresent() ? value.get().duration() : otherwise;
    }

    private Optional<String> nonEmpty(Option option) throws UsageException {
        Optional<Value> value = options.last(option);
        if (value.isPresent() && value.get().text().isEmpty()) {
            throw value.get().refusal("expected the name of a file");
        }
        return value.map(Value::text);
    }

    private Set<String> trace() throws UsageException {
        Set<String> topics = new HashSet<>();
        for (Value value : options.all(Option.TRACE)) {
            for (String item : value.as(Option.TRACE, value.keyword()).items()) {
                switch (item) {
                    case "oob", "rml", "launch" -> topics.add(item);
                    case "all" -> topics.addAll(TOPICS);
                    case "off", "none" -> topics.clear();
                    default ->
                        throw value.refusal(Text.suggestion(item, List.of("oob", "rml", "launch", "all", "off")));
                }
            }
        }
        return Set.copyOf(topics);
    }
}
