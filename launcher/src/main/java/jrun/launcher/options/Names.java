package jrun.launcher.options;

import jrun.net.Addresses;

/** Names that go on ssh's and srun's command lines. None can look like an option or mean anything to a shell. */
public final class Names {
    private static final int MAX_LENGTH = 255;

    private Names() {}

    /** A name, an ssh alias or an IPv4 address, but not a mistyped one: resolvers read {@code 2} as 0.0.0.2. */
    public static boolean isHostName(String name) {
        boolean numeric = true;
        for (int i = 0; i < name.length(); i++) {
            numeric &= name.charAt(i) == '.' || Text.isDigit(name.charAt(i));
        }
        return numeric ? Addresses.parseLiteral(name).isPresent() : isPlain(name, "._-");
    }

    /** An IPv6 address without brackets, perhaps with its {@code %interface}. */
    public static boolean isIpv6Address(String name) {
        String[] parts = name.split("%", 2);
        return name.contains(":")
                && !name.startsWith("[")
                && Addresses.parseLiteral(parts[0]).isPresent()
                && (parts.length == 1 || isPlain(parts[1], "._-"));
    }

    public static boolean isUserName(String name) {
        return isPlain(name, "._-@");
    }

    private static boolean isPlain(String name, String punctuation) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            boolean letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
            if (!letter && !Text.isDigit(c) && (i == 0 || punctuation.indexOf(c) < 0)) {
                return false;
            }
        }
        return !name.isEmpty() && name.length() <= MAX_LENGTH;
    }
}
