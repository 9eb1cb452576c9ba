package jrun.net;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Optional;

/** The addresses that share their first {@code prefixLength} bits with {@code base}. */
record Subnet(InetAddress base, int prefixLength) {
    /** Reads {@code 10.0.0.0/8}, {@code fd00::/64}, or a bare address, which stands for itself. */
    static Subnet parse(String text) {
        int slash = text.indexOf('/');
        String host = slash < 0 ? text : text.substring(0, slash);
        Optional<InetAddress> base = Addresses.parseLiteral(host);
        if (base.isEmpty()) {
            throw new IllegalArgumentException("'" + text + "' is not a subnet such as 10.1.0.0/16 or fd00::/64: '"
                    + host + "' is not an IP address");
        }
        int bits = base.get().getAddress().length * Byte.SIZE;
        int prefixLength = slash < 0 ? bits : Addresses.parseDecimal(text.substring(slash + 1), bits);
        if (prefixLength < 0) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a subnet: the prefix length must be a number from 0 to " + bits);
        }
        return new Subnet(base.get(), prefixLength);
    }

    boolean contains(InetAddress address) {
        byte[] ours = base.getAddress();
        byte[] theirs = address.getAddress();
        BigInteger differences = new BigInteger(1, ours).xor(new BigInteger(1, theirs));
        return ours.length == theirs.length && differences.bitLength() <= ours.length * Byte.SIZE - prefixLength;
    }
}
