package jrun.net;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A named peer and every address at which it may answer. Each address has its own port, as NAT may change it.
 *
 * <p>As a URI: {@code jrun://0@10.0.0.4:5000,[fd00::4]:5000}.
 */
public record Contact(int name, List<InetSocketAddress> addresses) {
    private static final String SCHEME = "jrun://";

    public Contact {
        addresses = List.copyOf(addresses);
        for (InetSocketAddress address : addresses) {
            if (address.isUnresolved()) {
                throw new IllegalArgumentException("a contact takes numeric addresses, not " + address.getHostString());
            }
        }
    }

    /** Reads what {@link #toUri} wrote, or throws an IllegalArgumentException that says what is wrong. */
    public static Contact parse(String uri) {
        int at = uri.indexOf('@');
        if (!uri.startsWith(SCHEME) || at < 0) {
            throw malformed(uri, "it should look like " + SCHEME + "0@10.0.0.4:5000");
        }
        int name;
        try {
            name = Integer.parseInt(uri, SCHEME.length(), at, 10);
        } catch (NumberFormatException e) {
            throw malformed(uri, "the name before the @ is not a number");
        }
        List<InetSocketAddress> addresses = new ArrayList<>();
        String list = uri.substring(at + 1);
        for (String entry : list.isEmpty() ? new String[0] : list.split(",", -1)) {
            Optional<InetSocketAddress> address = Addresses.parseWithPort(entry);
            if (address.isEmpty()) {
                throw malformed(uri, "'" + entry + "' is not a numeric address and port");
            }
            addresses.add(address.get());
        }
        return new Contact(name, addresses);
    }

    public String toUri() {
        return SCHEME + name + "@"
                + String.join(",", addresses.stream().map(Addresses::format).toList());
    }

    @Override
    public String toString() {
        return toUri();
    }

    private static IllegalArgumentException malformed(String uri, String why) {
        return new IllegalArgumentException("'" + uri + "' is not a contact URI: " + why);
    }
}
