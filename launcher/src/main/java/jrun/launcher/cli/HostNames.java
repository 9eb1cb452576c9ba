package jrun.launcher.cli;

import java.util.regex.Pattern;
import jrun.net.Addresses;

/** Names that go on ssh's and srun's command lines. None can look like an option or mean anything to a shell. */
public final class HostNames {
    private static final Pattern NUMERIC = Pattern.compile("[\\d.]*");
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,254}");
    private static final Pattern USER = Pattern.compile("\\w[\\w.@-]{0,254}");

    private HostNames() {}

    /** A name, an ssh alias or an IPv4 address, but not a mistyped one: resolvers read {@code 2} as 0.0.0.2. */
    public static boolean isHostName(String name) {
        return NUMERIC.matcher(name).matches()
                ? Addresses.parseLiteral(name).isPresent()
                : NAME.matcher(name).matches();
    }

    /** An IPv6 address without brackets, perhaps with its {@code %interface}. */
    public static boolean isIpv6Address(String name) {
        String[] parts = name.split("%", 2);
        return name.contains(":")
                && !name.startsWith("[")
                && Addresses.parseLiteral(parts[0]).isPresent()
                && (parts.length == 1 || NAME.matcher(parts[1]).matches());
    }

    public static boolean isUserName(String name) {
        return USER.matcher(name).matches();
    }

    /** Numbers within names are compared as numbers, so that n2 comes before n10. */
    public static int compare(String one, String other) {
        int order = padded(one).compareToIgnoreCase(padded(other));
        return order != 0 ? order : one.compareTo(other);
    }

    /** Each number is preceded by its length. */
    private static String padded(String name) {
        return Pattern.compile("0*(\\d+)")
                .matcher(name)
                .replaceAll(number -> (100 + number.group(1).length()) + "$1");
    }
}
