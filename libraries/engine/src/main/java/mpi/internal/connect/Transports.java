package mpi.internal.connect;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import jrun.net.InterfaceFilter;
import jrun.net.PortRange;

/** The user's choice of transports, from Open MPI's MCA parameters. A malformed one is an IllegalArgumentException. */
final class Transports {
    private static final String MCA = "OMPI_MCA_";
    private static final int MAX_PORT = 65_535;

    private final Map<String, String> environment;

    Transports(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Empty if ranks are not to share memory. */
    String sharedDirectory() {
        return allows(List.of("vader", "sm")) ? environment.getOrDefault("JRUN_SHM_DIR", "") : "";
    }

    /** Whether all of the job's hosts are this machine. */
    boolean isLoopback() {
        return environment.containsKey("JRUN_LOOPBACK");
    }

    boolean isEncrypted() {
        return "1".equals(environment.get("JRUN_ENCRYPT"));
    }

    LinkTimes times() {
        String value = environment.getOrDefault("JRUN_HEARTBEAT_MILLIS", "30000");
        try {
            long millis = Long.parseLong(value);
            if (millis > 0) {
                return new LinkTimes(TimeUnit.MILLISECONDS.toNanos(millis));
            }
        } catch (NumberFormatException e) {
            // Refused below.
        }
        throw new IllegalArgumentException("JRUN_HEARTBEAT_MILLIS must be a number above 0, not '" + value + "'");
    }

    InterfaceFilter interfaces() {
        try {
            return InterfaceFilter.of(split(parameter("btl_tcp_if_include")), split(parameter("btl_tcp_if_exclude")));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("btl_tcp_if_include or btl_tcp_if_exclude: " + e.getMessage(), e);
        }
    }

    PortRange ports() {
        int first = port("btl_tcp_port_min_v4", 0);
        int count = port("btl_tcp_port_range_v4", MAX_PORT);
        return first == 0 ? PortRange.ANY : PortRange.parse(first + "-" + Math.min(MAX_PORT, first + count - 1));
    }

    /** Where to listen if {@link #ports} leaves the choice: the ports that the user has opened for jrun. */
    PortRange jrunPorts() {
        return PortRange.parse(environment.getOrDefault("JRUN_PORTS", "any"));
    }

    /** Reads {@code btl}, which lists the transports to use, or after a {@code ^} those not to. */
    private boolean allows(List<String> names) {
        String choice = parameter("btl");
        boolean excluding = choice.startsWith("^");
        for (String entry : split(excluding ? choice.substring(1) : choice)) {
            if (names.contains(entry)) {
                return !excluding;
            }
        }
        return excluding || choice.isEmpty();
    }

    private int port(String name, int fallback) {
        String value = parameter(name);
        try {
            int number = value.isEmpty() ? fallback : Integer.parseInt(value);
            if (number >= 0 && number <= MAX_PORT) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Refused below.
        }
        throw new IllegalArgumentException(name + " must be a number from 0 to " + MAX_PORT + ", not '" + value + "'");
    }

    private String parameter(String name) {
        return environment.getOrDefault(MCA + name, "").strip();
    }

    private static List<String> split(String list) {
        List<String> entries = new ArrayList<>();
        for (String entry : list.split(",", -1)) {
            if (!entry.isBlank()) {
                entries.add(entry.strip());
            }
        }
        return entries;
    }
}
