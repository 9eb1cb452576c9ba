package jrun.net;

import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Addresses from text. Nothing is ever sent to them. */
final class Fixtures {
    private Fixtures() {}

    static InetAddress ip(String text) {
        return Addresses.parseLiteral(text).orElseThrow();
    }

    static InetSocketAddress at(String text) {
        return new InetSocketAddress(ip(text), 5000);
    }

    static LocalAddress local(String name, String cidr) {
        Subnet subnet = Subnet.parse(cidr);
        return new LocalAddress(name, subnet.base(), subnet.prefixLength());
    }
}
