package jrun.net;

import java.net.InetAddress;

/** One address of one of this host's interfaces. */
public record LocalAddress(String interfaceName, InetAddress address, int prefixLength) {
    /** Writes {@code eth0 10.0.0.4/24}. */
    public String describe() {
        return interfaceName + " " + Addresses.format(address) + "/" + prefixLength;
    }

    boolean sharesSubnetWith(InetAddress other) {
        return new Subnet(address, prefixLength).contains(other);
    }
}
