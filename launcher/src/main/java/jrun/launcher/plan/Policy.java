package jrun.launcher.plan;

import java.util.List;
import java.util.Optional;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.plan.allocation.Allocation;
import jrun.launcher.plan.allocation.Rankfile;
import jrun.os.hardware.Level;
import jrun.protocol.spec.Binding;

/**
 * How ranks go to hosts, with all the options that bear on it reconciled.
 *
 * @param ranksPerObject how many each of a host's {@code objects} takes, under {@link Strategy#PER_OBJECT}; the slots
 *     of every host under {@link Strategy#HYDRA}, or 0 to leave them as they are
 * @param oversubscribe empty if the user did not say
 */
record Policy(
        Strategy strategy,
        Level objects,
        int ranksPerObject,
        Numbering numbering,
        Optional<Boolean> oversubscribe,
        Binding binding,
        Allocation.Request request) {

    enum Strategy {
        /** Fill each host in turn. */
        FILL,
        /** Deal a rank to each host in turn. */
        DEAL,
        /** Deal a rank to each object of each host in turn. */
        SPAN,
        PER_OBJECT,
        /** Fill each mention of a host in turn, and start again at the end. */
        HYDRA,
        SEQUENCE,
        RANKFILE
    }

    /** How a program's ranks are numbered, once each host's count is known. */
    enum Numbering {
        AS_MAPPED,
        HOST_BY_HOST,
        ACROSS_HOSTS,
        ACROSS_OBJECTS
    }

    static Policy of(Options options, Invocation in) throws UsageException {
        boolean hydra = options.isOn(Option.HYDRA_RULES);
        MapBy mapBy = MapBy.parse(options.last(Option.MAP_BY));
        Optional<Rankfile> rankfile = rankfile(options, mapBy, in.directory());
        Strategy strategy = switch (mapBy.kind()) {
            case SLOT -> mapBy.span() ? Strategy.SPAN : hydra ? Strategy.HYDRA : Strategy.FILL;
            case NODE -> Strategy.DEAL;
            case PER_OBJECT -> Strategy.PER_OBJECT;
            case SEQUENCE -> Strategy.SEQUENCE;
            case RANKFILE -> Strategy.RANKFILE;
        };
        Level objects = mapBy.objects().orElse(Level.NODE);
        int ranksPerObject = strategy == Strategy.PER_OBJECT ? mapBy.ranksPerObject() : 0;
        Numbering numbering = Numbering.AS_MAPPED;

        Optional<Value> perNode = perNode(options, hydra);
        if (perNode.isPresent()) {
            if (rankfile.isPresent() || strategy == Strategy.PER_OBJECT || strategy == Strategy.SEQUENCE) {
                throw perNode.get().refusal("--map-by or the rankfile already says how many ranks each host has");
            }
            numbering = strategy == Strategy.DEAL ? Numbering.ACROSS_HOSTS : numbering;
            strategy = strategy == Strategy.HYDRA ? strategy : Strategy.PER_OBJECT;
            objects = Level.NODE;
            ranksPerObject = perNode.get().number(1);
        }
        Optional<Value> rankBy = options.last(Option.RANK_BY);
        if (rankfile.isPresent()) {
            strategy = Strategy.RANKFILE;
        } else if (rankBy.isPresent()) {
            numbering = RankBy.parse(rankBy.get()).numbering();
        }

        Optional<Boolean> oversubscribe = mapBy.oversubscribe();
        if (oversubscribe.isEmpty() && (hydra || options.has(Option.OVERSUBSCRIBE))) {
            oversubscribe = Optional.of(options.isOn(Option.OVERSUBSCRIBE, hydra));
        }
        Allocation.Request request = new Allocation.Request(
                hydra,
                mapBy.noLocal() || options.isOn(Option.NO_LOCAL),
                strategy == Strategy.SEQUENCE ? mapBy.file() : Optional.empty(),
                rankfile);
        Binding binding = new BindingOptions(options, mapBy, hydra).binding(rankfile, in);
        return new Policy(strategy, objects, ranksPerObject, numbering, oversubscribe, binding, request);
    }

    static boolean hasRankfile(Options options) throws UsageException {
        return options.has(Option.RANKFILE)
                || MapBy.parse(options.last(Option.MAP_BY)).kind() == MapBy.Kind.RANKFILE;
    }

    /** Whether a host's count of ranks depends on its hardware, even where its slots are known. */
    boolean needsTopology() {
        boolean byObjects =
                strategy == Strategy.PER_OBJECT || strategy == Strategy.SPAN || numbering == Numbering.ACROSS_OBJECTS;
        return (byObjects && objects != Level.NODE)
                || reservesCpus()
                || binding.gpus().isPresent();
    }

    /** Whether ranks have several CPUs each, and move on to the next host when those run out. */
    boolean reservesCpus() {
        return binding.rule() instanceof Binding.Mapped mapped && mapped.width() > 1 && !mapped.overload();
    }

    private static Optional<Value> perNode(Options options, boolean hydra) {
        // To Hydra, -N is -n.
        Option last = hydra ? Option.PER_NODE : Option.PER_NODE_OR_COUNT;
        for (Option option : List.of(Option.HYDRA_PER_NODE, Option.PER_NODE, last)) {
            if (options.has(option)) {
                return options.last(option);
            }
        }
        return Optional.empty();
    }

    private static Optional<Rankfile> rankfile(Options options, MapBy mapBy, String directory) throws UsageException {
        Optional<Value> named = options.last(Option.RANKFILE);
        if (mapBy.kind() == MapBy.Kind.RANKFILE && mapBy.file().isPresent()) {
            return Optional.of(Rankfile.read(mapBy.file().get(), directory));
        }
        if (named.isPresent()) {
            return Optional.of(Rankfile.read(named.get().text(), directory));
        }
        if (mapBy.kind() == MapBy.Kind.RANKFILE) {
            throw options.last(Option.MAP_BY).orElseThrow().refusal("name the file: rankfile:file=FILE");
        }
        return Optional.empty();
    }
}
