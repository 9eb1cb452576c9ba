package jrun.launcher.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.text.Text;
import jrun.os.hardware.Level;

/** The value of {@code --map-by}: a policy, and then modifiers after colons or commas. */
final class MapBy {
    static final List<String> OBJECTS =
            List.of("hwthread", "core", "l1cache", "l2cache", "l3cache", "numa", "socket", "package");
    private static final List<String> MODIFIERS = List.of(
            "PE=n",
            "SPAN",
            "OVERSUBSCRIBE",
            "NOOVERSUBSCRIBE",
            "NOLOCAL",
            "HWTCPUS",
            "CORECPUS",
            "FILE=f",
            "PE-LIST=l");

    enum Kind {
        /** Fill each host in turn. */
        SLOT,
        /** Deal ranks to the hosts. */
        NODE,
        /** A fixed number on each object. */
        PER_OBJECT,
        /** One rank for each mention of a host. */
        SEQUENCE,
        RANKFILE
    }

    private Kind kind = Kind.SLOT;
    private Optional<Level> level = Optional.empty();
    private int ranksPerObject = 1;
    private int cpusPerRank;
    private Optional<Boolean> oversubscribe = Optional.empty();
    private Optional<Boolean> threadsAreCpus = Optional.empty();
    private Optional<String> file = Optional.empty();
    private Optional<String> cpuSet = Optional.empty();
    private boolean span;
    private boolean noLocal;

    private MapBy() {}

    static MapBy parse(Optional<Value> given) throws UsageException {
        MapBy mapBy = new MapBy();
        if (given.isPresent()) {
            Value value = given.get();
            List<String> parts = parts(value.text().strip());
            for (String modifier : parts.subList(mapBy.readPolicy(parts, value), parts.size())) {
                mapBy.readModifier(modifier, value);
            }
            if (mapBy.file.isPresent() && mapBy.kind != Kind.SEQUENCE && mapBy.kind != Kind.RANKFILE) {
                throw value.refusal("FILE= goes with seq or rankfile");
            }
        }
        return mapBy;
    }

    /** The kind of hardware object with this name. The first-level cache is a core's own. */
    static Optional<Level> level(String name) {
        return Optional.ofNullable(
                switch (name.toLowerCase(Locale.ROOT)) {
                    case "hwthread" -> Level.HWTHREAD;
                    case "core", "l1cache" -> Level.CORE;
                    case "l2cache" -> Level.L2CACHE;
                    case "l3cache" -> Level.L3CACHE;
                    case "numa" -> Level.NUMA;
                    case "socket", "package" -> Level.SOCKET;
                    case "node", "board" -> Level.NODE;
                    default -> null;
                });
    }

    /** What to say about a word that is neither an object nor one of these others. */
    static String suggestion(String typed, String... others) {
        List<String> choices = new ArrayList<>(List.of(others));
        choices.addAll(OBJECTS);
        return Text.suggestion(typed, choices);
    }

    /** A comma before a digit is within a list of CPUs. */
    private static List<String> parts(String text) {
        List<String> parts = new ArrayList<>();
        int from = 0;
        for (int i = 0; i < text.length(); i++) {
            boolean digitFollows = i + 1 < text.length() && Text.isDigit(text.charAt(i + 1));
            if (text.charAt(i) == ':' || (text.charAt(i) == ',' && !digitFollows)) {
                parts.add(text.substring(from, i));
                from = i + 1;
            }
        }
        parts.add(text.substring(from));
        return parts;
    }

    /** Returns how many parts the policy has. */
    private int readPolicy(List<String> parts, Value value) throws UsageException {
        String policy = parts.get(0).toLowerCase(Locale.ROOT);
        if (policy.contains("=")) {
            return 0;
        }
        switch (policy) {
            case "" -> {}
            case "slot" -> level = Optional.of(Level.NODE);
            case "node" -> {
                kind = Kind.NODE;
                level = Optional.of(Level.NODE);
            }
            case "seq" -> kind = Kind.SEQUENCE;
            case "rankfile" -> kind = Kind.RANKFILE;
            case "ppr" -> {
                if (parts.size() < 3
                        || Text.number(parts.get(1)) < 1
                        || level(parts.get(2)).isEmpty()) {
                    throw value.refusal("expected ppr:N:OBJECT, as in ppr:2:node or ppr:1:socket");
                }
                kind = Kind.PER_OBJECT;
                ranksPerObject = Text.number(parts.get(1));
                level = level(parts.get(2));
                return 3;
            }
            case "dist" -> throw value.refusal("mapping by distance from a device is not supported; use a rankfile");
            default -> {
                level = level(policy);
                if (level.isEmpty()) {
                    throw value.refusal(suggestion(policy, "slot", "node", "seq", "ppr:N:OBJECT", "rankfile"));
                }
            }
        }
        return 1;
    }

    private void readModifier(String modifier, Value value) throws UsageException {
        String[] pair = modifier.split("=", 2);
        String argument = pair.length == 2 ? pair[1] : "";
        switch (pair[0].toUpperCase(Locale.ROOT) + (pair.length == 2 ? "=" : "")) {
            case "PE=" -> {
                cpusPerRank = Text.number(argument);
                if (cpusPerRank < 1) {
                    throw value.refusal("PE= takes the number of cores for each rank");
                }
            }
            case "PE-LIST=" -> cpuSet = Optional.of(argument);
            case "FILE=" -> file = Optional.of(argument);
            case "OVERSUBSCRIBE" -> oversubscribe = Optional.of(true);
            case "NOOVERSUBSCRIBE" -> oversubscribe = Optional.of(false);
            case "HWTCPUS" -> threadsAreCpus = Optional.of(true);
            case "CORECPUS" -> threadsAreCpus = Optional.of(false);
            case "SPAN" -> span = true;
            case "NOLOCAL" -> noLocal = true;
            // These concern spawned jobs, and jrun has none.
            case "INHERIT", "NOINHERIT", "" -> {}
            default ->
                throw value.refusal("the modifier " + Text.quote(modifier) + " is not supported; "
                        + Text.suggestion(modifier, MODIFIERS));
        }
    }

    Kind kind() {
        return kind;
    }

    /** The objects over which a host's ranks are spread; empty if the user did not say. */
    Optional<Level> objects() {
        return level;
    }

    int ranksPerObject() {
        return ranksPerObject;
    }

    /** 0 if the user did not say. */
    int cpusPerRank() {
        return cpusPerRank;
    }

    Optional<Boolean> oversubscribe() {
        return oversubscribe;
    }

    Optional<Boolean> threadsAreCpus() {
        return threadsAreCpus;
    }

    Optional<String> file() {
        return file;
    }

    Optional<String> cpuSet() {
        return cpuSet;
    }

    boolean span() {
        return span;
    }

    boolean noLocal() {
        return noLocal;
    }
}
