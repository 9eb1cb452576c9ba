package jrun.launcher.options;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The uses of each option, in the order in which they were written. */
public final class Options {
    private final Map<Option, List<Value>> values = new EnumMap<>(Option.class);

    /** Each option comes from the first of these sources that has it. */
    Options(List<List<Value>> sources) {
        for (int i = sources.size() - 1; i >= 0; i--) {
            for (Value value : sources.get(i)) {
                values.put(value.option(), new ArrayList<>());
            }
            for (Value value : sources.get(i)) {
                values.getOrDefault(value.option(), List.of()).add(value);
            }
        }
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
