package jrun.launcher.cli;

import static jrun.launcher.cli.Option.BIND_TO;
import static jrun.launcher.cli.Option.MAP_BY;

import java.util.ArrayList;
import java.util.List;
import jrun.launcher.text.Text;

/** Rewrites other launchers' ways of saying things as jrun's own, so that the rest of jrun knows one way. */
final class Aliases {
    private static final String ON = "true";

    private Aliases() {}

    static List<Value> resolve(List<Value> values) throws UsageException {
        List<Value> resolved = new ArrayList<>();
        for (Value value : values) {
            if (value.option() == Option.HYDRA_PER_NODE) {
                resolved.add(value.as(Option.HYDRA_RULES, ON));
            }
            if (value.option().scope() != Option.Scope.ALIAS) {
                resolved.add(value);
            } else if (!value.option().labels().isEmpty() || value.isOn()) {
                resolved.addAll(meaning(value));
            }
        }
        return List.copyOf(resolved);
    }

    private static List<Value> meaning(Value alias) throws UsageException {
        String text = alias.text();
        return switch (alias.option()) {
            case MCA -> McaParameters.meaning(alias, "OMPI_MCA_");
            case PRTE_MCA -> McaParameters.meaning(alias, "PRTE_MCA_");
            case PMIX_MCA -> McaParameters.meaning(alias, "PMIX_MCA_");
            case HYDRA_HOSTS -> List.of(alias.as(Option.HOST, text), alias.as(Option.HYDRA_RULES, ON));
            case HYDRA_HOSTFILE -> List.of(alias.as(Option.HOSTFILE, text), alias.as(Option.HYDRA_RULES, ON));
            case MPJ_HOSTFILE -> inEvenBlocks(alias.as(Option.HOSTFILE, text));
            case MPJ_DEVICE -> mpjDevice(alias);
            case ONE_PER_NODE -> List.of(alias.as(Option.PER_NODE, "1"));
            case PER_SOCKET -> List.of(alias.as(MAP_BY, "ppr:" + alias.number(1) + ":socket"));
            case PER_RESOURCE -> List.of(alias.as(MAP_BY, "ppr:" + text));
            case BY_SLOT -> List.of(alias.as(MAP_BY, "slot"));
            case BY_NODE -> List.of(alias.as(MAP_BY, "node"));
            case BY_CORE -> List.of(alias.as(MAP_BY, "core"));
            case BY_SOCKET -> List.of(alias.as(MAP_BY, "socket"));
            case BIND_TO_NONE -> List.of(alias.as(BIND_TO, "none"));
            case BIND_TO_CORE -> List.of(alias.as(BIND_TO, "core"));
            case BIND_TO_SOCKET -> List.of(alias.as(BIND_TO, "socket"));
            case REMOTE_SHELL -> alias.means(Option.LAUNCH_AGENT);
            case CRAY_BINDING -> List.of(alias.as(BIND_TO, crayBinding(alias)));
            case NO_OVERSUBSCRIBE -> List.of(alias.as(Option.OVERSUBSCRIBE, "false"));
            case ENV_NONE -> List.of(alias.as(Option.ENV_LIST, ""));
            case GLOBAL_ENV_NONE -> List.of(alias.as(Option.GLOBAL_ENV_LIST, ""));
            case PREPEND_RANK -> List.of(alias.as(Option.PREPEND_PATTERN, "[%r] "));
            case INTERFACE ->
                List.of(
                        alias.as(Option.OOB_INCLUDE, text),
                        alias.as(Option.GLOBAL_ENV, "MPIR_CVAR_NEMESIS_TCP_NETWORK_IFACE", text));
            case DISPLAY -> displays(alias);
            case RUNTIME_OPTIONS -> runtimeOptions(alias);
            case TRACE_LAUNCH -> List.of(alias.as(Option.TRACE, "launch"));
            case TRACE_ALL -> List.of(alias.as(Option.TRACE, "all"));
            case NO_EFFECT, NO_EFFECT_WITH_VALUE -> List.of();
            default -> throw new IllegalArgumentException(alias.option() + " is no alias");
        };
    }

    /** As MPJ Express places ranks, on hosts that have no slots. */
    private static List<Value> inEvenBlocks(Value hosts) {
        return List.of(
                hosts, hosts.as(MAP_BY, "node"), hosts.as(Option.RANK_BY, "slot"), hosts.as(Option.OVERSUBSCRIBE, ON));
    }

    private static List<Value> mpjDevice(Value device) throws UsageException {
        return switch (device.keyword()) {
            case "multicore" -> List.of();
            case "niodev", "hybdev", "mxdev", "native" -> inEvenBlocks(device.as(Option.DEFAULT_HOSTFILE, "machines"));
            default -> throw device.refusal("expected multicore, niodev, hybdev, mxdev or native");
        };
    }

    private static String crayBinding(Value binding) throws UsageException {
        return switch (binding.keyword()) {
            case "none", "no" -> "none";
            case "thread", "threads" -> "hwthread";
            case "core", "cores" -> "core";
            case "numa", "socket" -> binding.keyword();
            case "depth" -> throw binding.refusal("not supported: " + Refusals.FOR_DEPTH);
            default ->
                throw binding.refusal(
                        "jrun takes none, thread, core, numa and socket; for lists and masks of CPUs, use --rankfile");
        };
    }

    private static List<Value> displays(Value list) throws UsageException {
        List<Value> values = new ArrayList<>();
        for (String item : list.items()) {
            Option shown = switch (list.as(Option.DISPLAY, item).keyword()) {
                case "map", "map-devel" -> Option.DISPLAY_MAP;
                case "alloc", "allocation" -> Option.DISPLAY_ALLOCATION;
                case "bind", "bindings" -> Option.REPORT_BINDINGS;
                default -> throw list.refusal(Text.suggestion(item, List.of("map", "allocation", "bindings")));
            };
            values.add(list.as(shown, ON));
        }
        return values;
    }

    private static List<Value> runtimeOptions(Value list) throws UsageException {
        List<Value> values = new ArrayList<>();
        for (String item : list.items()) {
            String[] parts = item.split("=", 2);
            String setting = parts.length == 2 ? parts[1] : ON;
            values.add(
                    switch (list.as(Option.RUNTIME_OPTIONS, parts[0]).keyword()) {
                        case "error-nonzero-status" -> negated(list.as(Option.KEEP_GOING, setting));
                        case "donotlaunch" -> list.as(Option.DO_NOT_LAUNCH, setting);
                        case "timeout" -> list.as(Option.TIMEOUT, setting);
                        default ->
                            throw list.refusal("jrun supports only error-nonzero-status, donotlaunch and timeout");
                    });
        }
        return values;
    }

    static Value negated(Value flag) throws UsageException {
        return flag.as(flag.option(), Boolean.toString(!flag.isOn()));
    }
}
