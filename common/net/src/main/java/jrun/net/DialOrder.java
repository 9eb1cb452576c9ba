package jrun.net;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Guesses which of a peer's addresses will answer. A wrong guess costs only the stagger of a {@link Race}. */
public final class DialOrder {
    private enum Proximity {
        NEIGHBOUR,
        ROUTED,
        /** Most likely an address that every host has, such as that of docker0. */
        OUR_OWN
    }

    private DialOrder() {}

    /**
     * Sorts the addresses, best guess first and each once.
     *
     * @param likely addresses known to have worked
     * @param own all of this host's addresses, usable or not
     */
    public static List<InetSocketAddress> of(
            List<InetSocketAddress> addresses, List<InetAddress> likely, List<LocalAddress> own) {
        Set<InetSocketAddress> ordered = new LinkedHashSet<>();
        for (InetAddress known : likely) {
            for (InetSocketAddress address : addresses) {
                if (address.getAddress().equals(known)) {
                    ordered.add(address);
                }
            }
        }
        for (Proximity proximity : Proximity.values()) {
            for (InetSocketAddress address : addresses) {
                if (proximity(address.getAddress(), own) == proximity) {
                    ordered.add(address);
                }
            }
        }
        return new ArrayList<>(ordered);
    }

    private static Proximity proximity(InetAddress address, List<LocalAddress> own) {
        Proximity proximity = Proximity.ROUTED;
        for (LocalAddress local : own) {
            if (local.address().equals(address)) {
                return Proximity.OUR_OWN;
            }
            if (local.sharesSubnetWith(address)) {
                proximity = Proximity.NEIGHBOUR;
            }
        }
        return proximity;
    }
}
