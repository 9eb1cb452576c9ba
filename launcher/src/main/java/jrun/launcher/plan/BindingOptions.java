package jrun.launcher.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.plan.allocation.Rankfile;
import jrun.launcher.text.Text;
import jrun.os.hardware.Level;
import jrun.os.hardware.Ranges;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.GpuRule;

/** Reconciles {@code --bind-to} with the CPU set, the CPUs per rank and the mapping. */
final class BindingOptions {
    private static final List<String> MODIFIERS = List.of("overload-allowed", "no-overload", "if-supported");

    private final Options options;
    private final MapBy mapBy;
    private final boolean hydra;

    /** @param level empty for {@code none} */
    private record BindTo(Optional<Level> level, int width, boolean overload, boolean report) {}

    BindingOptions(Options options, MapBy mapBy, boolean hydra) {
        this.options = options;
        this.mapBy = mapBy;
        this.hydra = hydra;
    }

    Binding binding(Optional<Rankfile> rankfile, Invocation in) throws UsageException {
        Optional<Value> given = options.last(Option.BIND_TO);
        boolean byThread = mapBy.objects().orElse(Level.NODE) == Level.HWTHREAD
                || (given.isPresent() && given.get().keyword().startsWith("hwthread"));
        Level cpu = mapBy.threadsAreCpus().orElse(byThread || options.isOn(Option.HWTHREAD_CPUS))
                ? Level.HWTHREAD
                : Level.CORE;
        int cpusPerRank = mapBy.cpusPerRank() > 0 ? mapBy.cpusPerRank() : options.number(Option.CPUS_PER_RANK, 1, 0);
        BindTo bindTo = given.isPresent()
                ? parse(given.get(), cpu)
                : new BindTo(cpusPerRank > 0 ? Optional.of(cpu) : Optional.empty(), 1, hydra, false);
        if (cpusPerRank > 1 && !bindTo.level.map(Level::isCpu).orElse(false)) {
            throw given.orElseThrow().refusal("PE=" + cpusPerRank + " binds each rank to cores or hwthreads; drop one");
        }

        Binding.Rule rule = new Binding.Unbound();
        boolean none = given.isPresent() && bindTo.level.isEmpty();
        List<String> slotLists = rankfile.isEmpty() || none
                ? List.of()
                : rankfile.get().lines().stream()
                        .map(Rankfile.RankLine::slotList)
                        .toList();
        if (!String.join("", slotLists).isEmpty()) {
            List<Rankfile.RankLine> lines = rankfile.orElseThrow().lines();
            rule = new Binding.Listed(IntStream.range(0, lines.size())
                    .mapToObj(rank -> new Binding.Line(
                            rank, slotLists.get(rank), lines.get(rank).at()))
                    .toList());
        } else if (bindTo.level.isPresent()) {
            rule = mapped(bindTo.level.get(), Math.max(cpusPerRank, bindTo.width), bindTo.overload, cpu);
        }
        int gpusPerRank = options.number(Option.GPUS_PER_RANK, 0, 0);
        Optional<GpuRule> gpus =
                gpusPerRank == 0 ? Optional.empty() : Optional.of(GpuOptions.rule(gpusPerRank, options, in));
        return new Binding(rule, cpu, cpuSet(), gpus, bindTo.report || options.isOn(Option.REPORT_BINDINGS));
    }

    private Binding.Mapped mapped(Level bindTo, int width, boolean overload, Level cpu) throws UsageException {
        Level objects = mapBy.objects().orElse(bindTo);
        if (width > 1 && (objects.isCpu() || objects.compareTo(bindTo) <= 0)) {
            // Several of them cannot be found within one.
            objects = Level.NODE;
        } else if (objects == Level.NODE && width == 1) {
            // Slots follow the CPUs, whatever the ranks are then bound to.
            objects = cpu;
        }
        boolean perObject =
                mapBy.kind() == MapBy.Kind.PER_OBJECT && mapBy.objects().orElseThrow() == objects;
        Optional<Value> rankBy = options.last(Option.RANK_BY);
        return new Binding.Mapped(
                objects,
                perObject ? mapBy.ranksPerObject() : 1,
                bindTo,
                width,
                rankBy.isPresent() ? RankBy.parse(rankBy.get()).withinHost() : Optional.empty(),
                overload);
    }

    private BindTo parse(Value value, Level cpu) throws UsageException {
        List<String> parts = List.of(value.keyword().replace(',', ':').split(":", -1));
        String object = parts.get(0);
        Optional<Level> level = MapBy.level(object);
        if (object.equals("user") || object.equals("rr")) {
            throw value.refusal("not supported; use --bind-to core with --cpu-set, or a rankfile");
        }
        if (level.isEmpty() && !object.equals("none") && !object.equals("cpu-list")) {
            throw value.refusal(MapBy.suggestion(object, "none"));
        }
        int width = 1;
        boolean overload = hydra;
        boolean report = false;
        for (String modifier : parts.subList(1, parts.size())) {
            switch (modifier) {
                case "overload-allowed", "overload" -> overload = true;
                case "no-overload" -> overload = false;
                case "report" -> report = true;
                case "ordered" -> level = Optional.of(level.orElse(cpu));
                case "if-supported" -> {}
                default -> {
                    width = Text.number(modifier);
                    if (width < 1) {
                        throw value.refusal(Text.suggestion(modifier, MODIFIERS));
                    }
                }
            }
        }
        return new BindTo(level, width, overload, report);
    }

    private Optional<String> cpuSet() throws UsageException {
        Optional<Value> value = mapBy.cpuSet().isPresent() ? options.last(Option.MAP_BY) : options.last(Option.CPU_SET);
        if (value.isEmpty()) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    Ranges.format(Ranges.parse(mapBy.cpuSet().orElse(value.get().text()))));
        } catch (IllegalArgumentException e) {
            throw value.get().refusal(String.valueOf(e.getMessage()));
        }
    }
}
