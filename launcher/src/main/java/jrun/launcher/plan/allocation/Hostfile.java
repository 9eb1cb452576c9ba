package jrun.launcher.plan.allocation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.launcher.cli.TextFile;
import jrun.launcher.cli.TextFile.Line;
import jrun.launcher.cli.UsageException;
import jrun.launcher.text.Text;

/** Open MPI's hostfiles and Hydra's machinefiles: {@code [user@]host[:slots] [key=value]...} on each line. */
final class Hostfile {
    private static final int MAX_PORT = 65_535;
    private static final int MAX_ENTRIES = 1 << 20;
    private static final List<String> KEYS = List.of("slots", "max_slots", "port", "user");

    private Hostfile() {}

    static List<Entry> read(String name, String directory) throws UsageException {
        List<Entry> entries = entries(TextFile.read("hostfile", name, directory, TextFile.Comments.HASH_AND_C));
        if (entries.isEmpty()) {
            throw new UsageException("hostfile " + Text.quote(name) + " names no host");
        }
        return entries;
    }

    static List<Entry> entries(List<Line> lines) throws UsageException {
        List<Entry> entries = new ArrayList<>();
        for (Line line : lines) {
            List<String> words = words(line.text());
            if (words.get(0).contains("=")) {
                throw line.refusal("a line begins with its host, as in: n1 slots=4");
            }
            List<Entry> hosts = Entry.list(words.get(0), line.at());
            Map<String, String> keys = keys(words, line);
            try {
                for (Entry host : hosts) {
                    entries.add(withKeys(host, keys));
                }
            } catch (IllegalArgumentException e) {
                throw line.refusal(String.valueOf(e.getMessage()));
            }
            if (entries.size() > MAX_ENTRIES) {
                throw line.refusal("a hostfile can have " + MAX_ENTRIES + " entries at most");
            }
        }
        return entries;
    }

    /** Splits at blanks, but not at those around an equals sign, after a comma or within brackets. */
    static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        for (String word : Text.words(text)) {
            String previous = words.isEmpty() ? "" : words.get(words.size() - 1);
            boolean joins = previous.endsWith("=")
                    || (previous.endsWith(",") && !word.contains("="))
                    || previous.lastIndexOf('[') > previous.lastIndexOf(']')
                    || (word.startsWith("=") && !words.isEmpty());
            if (joins) {
                words.set(words.size() - 1, previous + word);
            } else {
                words.add(word);
            }
        }
        return words;
    }

    private static Map<String, String> keys(List<String> words, Line line) throws UsageException {
        Map<String, String> keys = new HashMap<>();
        for (String word : words.subList(1, words.size())) {
            String[] pair = word.split("=", 2);
            if (pair.length < 2) {
                throw line.refusal("unexpected " + Text.quote(word) + " after the host; "
                        + (Text.number(word) < 0
                                ? "write one host a line, and then key=value"
                                : "write slots=" + word));
            }
            String key = key(pair[0], line);
            if (keys.put(key, pair[1]) != null) {
                throw line.refusal(key + " is given twice");
            }
        }
        return keys;
    }

    private static String key(String typed, Line line) throws UsageException {
        return switch (typed.toLowerCase(Locale.ROOT).replace('-', '_')) {
            case "slots", "slot", "cpu", "cpus", "count" -> "slots";
            case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max" -> "max_slots";
            case "user", "username", "user_name" -> "user";
            case "port" -> "port";
            case "binding" -> throw line.refusal("binding= is not supported: use -bind-to, or a rankfile");
            default -> throw line.refusal("unknown key " + Text.quote(typed) + "; " + Text.suggestion(typed, KEYS));
        };
    }

    private static Entry withKeys(Entry host, Map<String, String> keys) {
        OptionalInt max = number(keys, "max_slots", 0, Integer.MAX_VALUE);
        Entry.Slots slots = host.slots();
        String declared = keys.get("slots");
        if (declared != null && slots.form() != Entry.Form.BARE) {
            throw new IllegalArgumentException("slots are given both after a colon and with slots=");
        } else if (declared != null) {
            slots = Entry.slots(declared, Entry.Form.DECLARED);
        } else if (max.isPresent() && slots.form() == Entry.Form.BARE) {
            slots = new Entry.Slots(Entry.Form.DECLARED, max.getAsInt());
        }
        if (max.isPresent() && max.getAsInt() < slots.count()) {
            throw new IllegalArgumentException("max_slots=" + max.getAsInt() + " is below slots=" + slots.count());
        }
        Optional<String> user = host.login().user();
        String named = keys.get("user");
        if (named != null && !user.orElse(named).equals(named)) {
            throw new IllegalArgumentException("the line names two users");
        }
        Entry.Login login = new Entry.Login(
                named == null ? user : Optional.of(Entry.user(named)), number(keys, "port", 1, MAX_PORT));
        return new Entry(host.name(), login, slots, max, host.at());
    }

    private static OptionalInt number(Map<String, String> keys, String key, int least, int most) {
        String text = keys.get(key);
        if (text == null) {
            return OptionalInt.empty();
        }
        int number = Text.number(text);
        if (number < least || number > most) {
            throw new IllegalArgumentException(
                    key + " must be a number from " + least + " to " + most + ", not " + Text.quote(text));
        }
        return OptionalInt.of(number);
    }
}
