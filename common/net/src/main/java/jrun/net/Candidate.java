package jrun.net;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.StringTokenizer;
import java.util.TreeMap;

/** A local address and what the kernel says of it. */
record Candidate(LocalAddress local, State state) {
    // IFA_F_* in linux/if_addr.h
    private static final int OPTIMISTIC = 0x04;
    private static final int DAD_FAILED = 0x08;
    private static final int TENTATIVE = 0x40;

    enum State {
        READY,
        DOWN,
        BONDED,
        TENTATIVE,
        CONFLICTING
    }

    /** Lists this host's addresses in the order of {@code ip address}: by interface, IPv4 first. */
    static List<Candidate> onThisHost() throws IOException {
        String inet6Table = inet6Table();
        List<Candidate> candidates = new ArrayList<>();
        for (NetworkInterface device : devices()) {
            State link = linkState(device);
            int nextV4 = candidates.size();
            List<InterfaceAddress> entries = new ArrayList<>(device.getInterfaceAddresses());
            Collections.reverse(entries);
            for (InterfaceAddress entry : entries) {
                byte[] bytes = entry.getAddress().getAddress();
                // Made anew to drop the IPv6 scope, which means nothing on another host.
                InetAddress address = Addresses.of(bytes);
                LocalAddress local = new LocalAddress(label(device, address), address, entry.getNetworkPrefixLength());
                if (bytes.length == 4) {
                    candidates.add(nextV4++, new Candidate(local, link));
                } else {
                    candidates.add(new Candidate(local, link == State.READY ? inet6State(inet6Table, local) : link));
                }
            }
        }
        return candidates;
    }

    /** Looks an address up in the text of /proc/net/if_inet6: address, index, prefix, scope, flags, device. */
    static State inet6State(String table, LocalAddress local) {
        String hex = HexFormat.of().formatHex(local.address().getAddress());
        for (String line : table.split("\n", -1)) {
            if (line.startsWith(hex) && line.endsWith(" " + local.interfaceName())) {
                StringTokenizer fields = new StringTokenizer(line);
                while (fields.countTokens() > 2) {
                    fields.nextToken();
                }
                int flags = HexFormat.fromHexDigits(fields.nextToken());
                if ((flags & DAD_FAILED) != 0) {
                    return State.CONFLICTING;
                }
                return (flags & (TENTATIVE | OPTIMISTIC)) == TENTATIVE ? State.TENTATIVE : State.READY;
            }
        }
        return State.READY;
    }

    private static List<NetworkInterface> devices() throws SocketException {
        TreeMap<Integer, NetworkInterface> byIndex = new TreeMap<>();
        try {
            for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                byIndex.put(device.getIndex(), device);
            }
        } catch (SocketException e) {
            // The JDK takes a host with no address at all for an error.
            if (!"No network interfaces configured".equals(e.getMessage())) {
                throw e;
            }
        }
        return List.copyOf(byIndex.values());
    }

    private static State linkState(NetworkInterface device) {
        try {
            if (new File("/sys/class/net/" + device.getName() + "/bonding_slave").exists()) {
                return State.BONDED;
            }
            return device.isUp() ? State.READY : State.DOWN;
        } catch (SocketException vanished) {
            return State.DOWN;
        }
    }

    private static String label(NetworkInterface device, InetAddress address) {
        for (NetworkInterface alias : Collections.list(device.getSubInterfaces())) {
            if (Collections.list(alias.getInetAddresses()).contains(address)) {
                return alias.getName();
            }
        }
        return device.getName();
    }

    private static String inet6Table() {
        try (InputStream in = new FileInputStream("/proc/net/if_inet6")) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException noIpv6) {
            return "";
        }
    }
}
