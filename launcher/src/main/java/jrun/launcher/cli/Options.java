package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jrun.launcher.text.Text;
import jrun.os.Dialect;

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
            Option.GPUS_PER_RANK,
            Option.OVERSUBSCRIBE,
            Option.OOB_INCLUDE,
            Option.OOB_EXCLUDE);

    private final List<Value> values;
    private final Map<Option, List<Value>> byOption = new EnumMap<>(Option.class);

    Options(List<Value> values) {
        this.values = List.copyOf(values);
        values.forEach(value -> byOption.computeIfAbsent(value.option(), first -> new ArrayList<>())
                .add(value));
    }

    List<Value> values() {
        return values;
    }

    /** These, and from a weaker source its warnings and the options that these lack. */
    Options over(List<Value> weaker) {
        List<Value> both = new ArrayList<>(weaker);
        both.removeIf(value -> value.option() != Option.IGNORED && has(value.option()));
        both.addAll(values);
        return new Options(both);
    }

    /** One for each setting of another launcher's, in any source, that jrun does not honour. */
    public List<String> warnings() {
        Set<String> warnings = new LinkedHashSet<>();
        all(Option.IGNORED).forEach(value -> warnings.add(value.origin() + " is ignored: " + value.text()));
        return List.copyOf(warnings);
    }

    /** A refusal of the job's hosts, placement or interfaces, with the defaults that had a say in those. */
    public String withDefaultsNamed(String refusal) {
        StringBuilder text = new StringBuilder(refusal);
        for (Option option : SHAPING) {
            for (Value value : all(option)) {
                if (!value.isTyped() && text.indexOf(value.origin()) < 0) {
                    text.append("\n  in effect: " + value.origin() + " " + Text.quote(value.text()));
                }
            }
        }
        return text.toString();
    }

    public boolean has(Option option) {
        return byOption.containsKey(option);
    }

    boolean hasAny(List<Option> options) {
        return !Collections.disjoint(byOption.keySet(), options);
    }

    public List<Value> all(Option option) {
        return List.copyOf(byOption.getOrDefault(option, List.of()));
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
        all(option).forEach(value -> items.addAll(value.items()));
        return List.copyOf(items);
    }

    /** Empty unless the user has chosen one. */
    public Optional<Dialect> dialect() throws UsageException {
        Optional<Value> chosen = last(Option.DIALECT);
        if (chosen.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Stream.of(Dialect.values())
                .filter(dialect -> dialect.word().equals(chosen.get().keyword()))
                .findFirst()
                .orElseThrow(() -> chosen.get().refusal("expected ompi, mpj or mpijava")));
    }
}
