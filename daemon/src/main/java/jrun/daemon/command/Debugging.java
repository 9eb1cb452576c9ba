package jrun.daemon.command;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Has JVMs wait for a debugger. JDWP trusts whoever connects, so it listens on loopback and is reached through ssh. */
final class Debugging {
    private static final String LOOPBACK = "127.0.0.1";

    private Debugging() {}

    /** A port for each rank. The JVM could choose its own, but would tell of it only on the rank's stdout. */
    static Map<Integer, Integer> freePorts(int[] ranks) throws IOException {
        Map<Integer, Integer> ports = new TreeMap<>();
        List<ServerSocket> held = new ArrayList<>();
        try {
            for (int rank : ranks) {
                held.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
                ports.put(rank, held.get(held.size() - 1).getLocalPort());
            }
        } finally {
            for (ServerSocket socket : held) {
                socket.close();
            }
        }
        return ports;
    }

    static String agentOption(int port) {
        return "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address=" + LOOPBACK + ":" + port;
    }

    static String notice(int rank, String login, int port) {
        return "rank " + rank + " waits for a debugger at " + LOOPBACK + ":" + port + "; to reach it from elsewhere: "
                + "ssh -N -L " + port + ":" + LOOPBACK + ":" + port + " " + login;
    }
}
