package jrun.launcher.plan.allocation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.launcher.cli.HostNames;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.text.Text;

/**
 * One mention of a host, in a list, a file or a scheduler's variable.
 *
 * @param at where it stands, for messages
 */
record Entry(String name, Login login, Slots slots, OptionalInt maxSlots, String at) {
    record Login(Optional<String> user, OptionalInt port) {
        static final Login DEFAULT = new Login(Optional.empty(), OptionalInt.empty());
    }

    /** @param count what the entry adds to its host's slots */
    record Slots(Form form, int count) {
        static final Slots BARE = new Slots(Form.BARE, 1);
        static final Slots CORES = new Slots(Form.CORES, 1);
    }

    enum Form {
        /** {@code n1} */
        BARE,
        /** {@code n1:4}, which adds up when repeated. */
        COUNTED,
        /** {@code n1 slots=4}, which may be said once. */
        DECLARED,
        /** {@code n1:auto}: as many as the host has. */
        CORES
    }

    static Entry of(String name, Slots slots, String at) throws UsageException {
        if (!HostNames.isHostName(name) && !HostNames.isIpv6Address(name)) {
            throw new UsageException(at + ": " + Text.quote(name) + " is not a host name or an address"
                    + (Text.number(name) < 0 ? "" : "; slots are written HOST:" + name));
        }
        return new Entry(name, Login.DEFAULT, slots, OptionalInt.empty(), at);
    }

    static Entry counted(String name, int slots, String at) throws UsageException {
        return of(name, new Slots(Form.COUNTED, slots), at);
    }

    /** Reads the value of {@code --host}. */
    static List<Entry> list(Value value) throws UsageException {
        List<Entry> entries = list(value.text(), value.origin());
        if (entries.isEmpty()) {
            throw value.refusal("expected hosts, as in n1:4,n2:4");
        }
        return entries;
    }

    /** Reads {@code [user@]host[:slots]}, any number of times. A host may have ranges, or be an IPv6 address. */
    static List<Entry> list(String text, String at) throws UsageException {
        List<Entry> entries = new ArrayList<>();
        for (String item : HostList.items(text)) {
            try {
                addItem(item, at, entries);
                HostList.requireFew(entries.size());
            } catch (IllegalArgumentException e) {
                throw new UsageException(at + ": in " + Text.quote(item) + ", " + e.getMessage());
            }
        }
        return entries;
    }

    private static void addItem(String item, String at, List<Entry> entries) throws UsageException {
        int sign = item.lastIndexOf('@');
        Optional<String> user = sign < 0 ? Optional.empty() : Optional.of(user(item.substring(0, sign)));
        String host = item.substring(sign + 1);
        Slots slots = Slots.BARE;
        int colon = host.lastIndexOf(':');
        if (colon > host.lastIndexOf(']') && !HostNames.isIpv6Address(host)) {
            slots = slots(host.substring(colon + 1), Form.COUNTED);
            host = host.substring(0, colon);
        }
        boolean bracketed = host.startsWith("[") && host.endsWith("]") && host.contains(":");
        List<String> names = bracketed || host.isEmpty()
                ? List.of(host.substring(bracketed ? 1 : 0, host.length() - (bracketed ? 1 : 0)))
                : HostList.expand(host);
        for (String name : names) {
            entries.add(of(name, slots, at).with(new Login(user, OptionalInt.empty())));
        }
    }

    /** @throws IllegalArgumentException with a message fit for the user */
    static Slots slots(String text, Form form) {
        if (text.equals("*") || text.equalsIgnoreCase("auto")) {
            return Slots.CORES;
        }
        if (Text.number(text) < 0) {
            throw new IllegalArgumentException(Text.quote(text) + " is not a number of slots");
        }
        return new Slots(form, Text.number(text));
    }

    /** @throws IllegalArgumentException with a message fit for the user */
    static String user(String name) {
        if (!HostNames.isUserName(name)) {
            throw new IllegalArgumentException(Text.quote(name) + " is not a user name");
        }
        return name;
    }

    Entry with(Login other) {
        return new Entry(name, other, slots, maxSlots, at);
    }

    UsageException refusal(String why) {
        return new UsageException(at + ": " + why);
    }
}
