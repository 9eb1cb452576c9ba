package jrun.daemon.wireup;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import jrun.net.Sockets;
import jrun.os.ProcFiles;
import jrun.os.Self;

/** Asks the kernel's table of TCP sockets which user is at the far end of a loopback connection. */
final class SocketOwners {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final String ESTABLISHED = "01";

    /** The kernel may skip a line when sockets come and go during the reading. */
    private static final int READINGS = 3;

    private SocketOwners() {}

    /** Returns the connections to {@code port} that this user made, and closes the rest. */
    static List<SocketChannel> keepOurs(List<SocketChannel> connections, int port) throws IOException {
        String listener = inTable(LoopbackPort.at(port));
        int user = Self.userId();
        List<SocketChannel> ours = new ArrayList<>();
        List<SocketChannel> unknown = connections;
        for (int reading = 0; reading < READINGS && !unknown.isEmpty(); reading++) {
            Map<String, Integer> owners = ownersOfClients(ProcFiles.require("/proc/self/net/tcp"), listener);
            List<SocketChannel> missing = new ArrayList<>();
            for (SocketChannel connection : unknown) {
                Integer owner = owners.get(inTable((InetSocketAddress) connection.getRemoteAddress()));
                if (owner == null) {
                    missing.add(connection);
                } else if (owner == user) {
                    ours.add(connection);
                } else {
                    Sockets.closeQuietly(connection);
                }
            }
            unknown = missing;
        }
        unknown.forEach(Sockets::closeQuietly);
        return ours;
    }

    /** The user of each address that is connected to {@code listener}. A socket that is closing has none. */
    static Map<String, Integer> ownersOfClients(String table, String listener) {
        Map<String, Integer> owners = new HashMap<>();
        String remoteAndState = " " + listener + " " + ESTABLISHED + " ";
        for (int at = table.indexOf(remoteAndState); at >= 0; at = table.indexOf(remoteAndState, at + 1)) {
            String client = table.substring(table.lastIndexOf(' ', at - 1) + 1, at);
            int from = at + remoteAndState.length();
            StringTokenizer fields = new StringTokenizer(table.substring(from, table.indexOf('\n', from)));
            for (int skipped = 0; skipped < 3; skipped++) {
                fields.nextToken();
            }
            owners.put(client, Integer.parseUnsignedInt(fields.nextToken()));
        }
        return owners;
    }

    private static String inTable(InetSocketAddress address) {
        int host = ByteBuffer.wrap(address.getAddress().getAddress())
                .order(ByteOrder.nativeOrder())
                .getInt();
        return HEX.toHexDigits(host) + ":" + HEX.toHexDigits((short) address.getPort());
    }
}
