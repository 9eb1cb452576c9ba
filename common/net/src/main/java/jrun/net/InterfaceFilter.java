package jrun.net;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The user's choice of networks. An address passes if it is included, or nothing is, and it is not excluded. */
public final class InterfaceFilter {
    public static final InterfaceFilter ALL = new InterfaceFilter(List.of(), List.of());

    private final List<Entry> include;
    private final List<Entry> exclude;

    private InterfaceFilter(List<Entry> include, List<Entry> exclude) {
        this.include = include;
        this.exclude = exclude;
    }

    /**
     * Takes interface names, globs ({@code *}, {@code ?}, {@code [0-3]}), addresses and CIDR subnets.
     *
     * @throws IllegalArgumentException with a message fit for the user, if an entry is malformed
     */
    public static InterfaceFilter of(List<String> include, List<String> exclude) {
        return new InterfaceFilter(parse(include), parse(exclude));
    }

    /** Says why the address is ruled out, if it is. */
    Optional<String> refusal(LocalAddress address) {
        boolean included = include.isEmpty() || include.stream().anyMatch(entry -> entry.matches(address));
        for (Entry entry : exclude) {
            if (entry.matches(address)) {
                return Optional.of("excluded by " + entry.text());
            }
        }
        return included ? Optional.empty() : Optional.of("not in the include list");
    }

    /** Whether a loopback address was asked for as such; {@code *} and {@code 0.0.0.0/0} do not ask for it. */
    boolean namesLoopback(LocalAddress address) {
        for (Entry entry : include) {
            boolean named = entry instanceof BySubnet bySubnet
                    ? bySubnet.subnet().base().isLoopbackAddress() && entry.matches(address)
                    : entry.text().equals(address.interfaceName());
            if (named) {
                return true;
            }
        }
        return false;
    }

    private static List<Entry> parse(List<String> texts) {
        List<Entry> entries = new ArrayList<>();
        for (String padded : texts) {
            String text = padded.strip();
            entries.add(
                    looksLikeSubnet(text) ? new BySubnet(text, Subnet.parse(text)) : new ByName(text, new Glob(text)));
        }
        return entries;
    }

    /** True of near misses too, such as {@code 10.0.0} and {@code 10.0.*}, which as names would just match nothing. */
    private static boolean looksLikeSubnet(String text) {
        int dot = text.indexOf('.');
        return text.indexOf('/') >= 0
                || text.indexOf(':') != text.lastIndexOf(':')
                || (dot > 0 && Addresses.parseDecimal(text.substring(0, dot), Integer.MAX_VALUE) >= 0);
    }

    private sealed interface Entry {
        String text();

        boolean matches(LocalAddress address);
    }

    private record BySubnet(String text, Subnet subnet) implements Entry {
        @Override
        public boolean matches(LocalAddress address) {
            return subnet.contains(address.address());
        }
    }

    private record ByName(String text, Glob glob) implements Entry {
        /** An alias such as {@code eth0:1} answers to its device's name too. */
        @Override
        public boolean matches(LocalAddress address) {
            String name = address.interfaceName();
            int colon = name.indexOf(':');
            return glob.matches(name) || (colon > 0 && glob.matches(name.substring(0, colon)));
        }
    }
}
