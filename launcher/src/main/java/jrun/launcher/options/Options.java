package jrun.launcher.options;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The uses of each option, in the order in which they were written. */
public final class Options {
    private static final List<Option> SHAPING = List.of(
            Option.HOST,
            Option.HOSTFILE,
            Option.DEFAULT_HOSTFILE,
            Option.NO_LOCAL,
            Option.MAP_BY,
            Option.PER_NODE,
            Option.RANKFILE,
            Option.BIND_TO,
            Option.CPU_SET,
            Option.CPUS_PER_RANK,
            Option.OVERSUBSCRIBE,
            Option.OOB_INCLUDE,
            Option.OOB_EXCLUDE);
    private final Map<Option, List<Value>> values = new EnumMap<>(Option.class);

    private final Set<String> warnings = new LinkedHashSet<>();

    /** Each option comes from the first of these sources that has it. */
    Options(List<List<Value>> sources) {
        for (int i = sources.size() - 1; i >= 0; i--) {
            for (Value value : sources.get(i)) {
                values.put(value.option(), new ArrayList<>());
            }
            for (Value value : sources.get(i)) {
                values.getOrDefault(value.option(), List.of()).add(value);
                if (value.option() == Option.IGNORED) {
                    warnings.add(value.origin() + " is ignored: " + value.text());
                }
            }
        }
    }

    /** One for each setting of another launcher's, in any source, that jrun does not honour. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** A refusal of the job's hosts, placement or interfaces, with the defaults that had a say in those. */
    public String withDefaultsNamed(String refusal) {
        StringBuilder text = new StringBuilder(refusal);
        for (Option option : SHAPING) {
            for (Value value : all(option)) {
                if (!value.isTyped() && text.indexOf(value.origin()) < 0) {
                    text.append("\n  in effect: ")
                            .append(value.origin())
                            .append(' ')
                            .append(Text.quote(value.text()));
                }
            }
        }
        return text.toString();
    }

    /** These, and one more that beats them. */
    Options with(Value stronger) {
        List<Value> own = new ArrayList<>();
        values.values().forEach(own::addAll);
        Options both = new Options(List.of(List.of(stronger), own));
        both.warnings.addAll(warnings);
        return both;
    }

    public boolean has(Option option) {
        return values.containsKey(option);
    }

    public List<Value> all(Option option) {
        return List.copyOf(values.getOrDefault(option, List.of()));
    }

    public Optional<Value> last(Option option) {
        List<Value> all = all(option);
        return all.isEmpty() ? Optional.empty() : Optional.of(all.get(all.size() - 1));
    }

    public boolean isOn(Option flag) throws UsageException {
        return isOn(flag, false);
    }

    public boolean isOn(Option flag, boolean otherwise) throws UsageException {
        Optional<Value> value = last(flag);
        return value.isPresent() ? value.get().isOn() : otherwise;
    }

    public int number(Option option, int least, int otherwise) throws UsageException {
        Optional<Value> value = last(option);
        return value.isPresent() ? value.get().number(least) : otherwise;
    }

    /** The items of all the option's comma-separated lists. */
    public List<String> items(Option option) {
        List<String> items = new ArrayList<>();
        for (Value value : all(option)) {
            items.addAll(value.items());
        }
        return List.copyOf(items);
    }
}
