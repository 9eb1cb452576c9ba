package jrun.daemon.command;

import static jrun.os.ExitStatus.BAD_INPUT;
import static jrun.os.ExitStatus.JRUN_FAILED;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import jrun.os.Dialect;
import jrun.os.exec.CannotStartException;
import jrun.os.hardware.Gpu;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.Ranges;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.BindingException;
import jrun.protocol.spec.HostSpec;
import jrun.protocol.spec.Program;
import jrun.protocol.spec.SharedSpec;
import org.jspecify.annotations.Nullable;

/** The commands of one job's ranks on one node. Making it looks at the node's files. */
public final class RankCommands {
    private final SharedSpec spec;
    private final HostSpec host;
    private final NodeContext node;
    private final int[] ranks;
    private final Supplier<NodeFacts> probe;
    private final Set<String> notices = new LinkedHashSet<>();
    private final Map<Integer, LocalProgram> programs = new HashMap<>();
    private final Map<Integer, CannotStartException> failures = new HashMap<>();
    /** By local rank. */
    private final List<Binding.Assignment> assignments;

    private Map<Integer, Integer> debugPorts = Map.of();
    private @Nullable NodeFacts facts;

    public RankCommands(SharedSpec spec, HostSpec host, NodeContext node, Supplier<NodeFacts> probe) {
        this.spec = spec;
        this.node = node;
        this.host = host;
        this.ranks = host.rankArray();
        this.probe = probe;
        this.assignments = assign();
        for (int rank : ranks) {
            int program = spec.programOf(rank);
            if (!programs.containsKey(program) && !failures.containsKey(program)) {
                try {
                    programs.put(program, LocalProgram.of(spec, program, host, node, notices));
                } catch (CannotStartException e) {
                    failures.put(program, e);
                }
            }
        }
        if (spec.debugRanks().isPresent() && failures.isEmpty()) {
            openToDebuggers(spec.debugRanks().get(), host.login().orElseThrow());
        }
    }

    /** Warnings and reported bindings, for stderr. */
    public List<String> notices() {
        return List.copyOf(notices);
    }

    public boolean startsJvms() {
        return programs.values().stream()
                .anyMatch(program -> program.line().share().isPresent());
    }

    public RankCommand forRank(int rank) throws CannotStartException {
        int localRank = Arrays.binarySearch(ranks, rank);
        if (localRank < 0) {
            throw new IllegalArgumentException("rank " + rank + " does not run on this node");
        }
        CannotStartException failure = failures.get(spec.programOf(rank));
        if (failure != null) {
            throw failure;
        }
        LocalProgram program = Objects.requireNonNull(programs.get(spec.programOf(rank)));
        BitSet own = assignments.get(localRank).threads();
        List<String> arguments = new ArrayList<>(program.line().words());
        Program asked = spec.programs().get(spec.programOf(rank));
        Map<String, String> environment = new HashMap<>(program.environment());
        if (program.line().share().isEmpty()) {
            LocalProgram.passToWrappedJvms(
                    asked.jvmOptions().stream()
                            .map(option -> withRank(option, rank))
                            .toList(),
                    environment);
        } else {
            int main = program.line().main();
            arguments
                    .subList(0, main)
                    .replaceAll(word -> asked.jvmOptions().contains(word) ? withRank(word, rank) : word);
            // A command line for the native device of MPJ Express has the three already.
            boolean hasThree =
                    main + 3 < arguments.size() && arguments.get(main + 3).equals("native");
            if (asked.dialect() == Dialect.MPJ && main < arguments.size() && !hasThree) {
                arguments.addAll(main + 1, List.of("" + rank, "" + spec.size(), "jrun"));
            }
            JvmShare share = program.line().share().get();
            arguments.addAll(
                    1,
                    share.options(
                            processorShare(own),
                            facts().memoryBytes() / ranksOnNode(),
                            node.limits().addressSpaceKibibytes()));
        }
        Integer debugPort = debugPorts.get(rank);
        if (debugPort != null) {
            arguments.add(1, Debugging.agentOption(debugPort));
        }
        RankVariables.addForRank(environment, rank, localRank);
        if (host.binding().gpus().isPresent()) {
            facts().gpus().restrict(environment, visibleGpus(localRank));
        }
        node.framework().ifPresent(framework -> framework.addFor(rank, environment));
        Optional<String> cpus = own.isEmpty() ? Optional.empty() : Optional.of(Ranges.format(own));
        return new RankCommand(arguments, environment, program.directory(), cpus);
    }

    /** A property is left as it is, since {@code %r} means something else in a logger's pattern. */
    private static String withRank(String jvmOption, int rank) {
        return jvmOption.startsWith("-D") ? jvmOption : jvmOption.replace("%r", Integer.toString(rank));
    }

    private int processorShare(BitSet own) {
        int processors = facts().processors();
        return own.isEmpty()
                ? processors / ranksOnNode()
                : Math.min(
                        processors,
                        own.cardinality()
                                / ((int) assignments.stream()
                                                .filter(other -> other.threads().equals(own))
                                                .count()
                                        + host.otherJobs().on(own)));
    }

    private int ranksOnNode() {
        return ranks.length + host.otherJobs().ranks();
    }

    /** A framework's ranks pick their GPUs by local rank, and its collectives want to see the neighbours' too. */
    private List<Gpu> visibleGpus(int localRank) {
        return node.framework().isEmpty()
                ? assignments.get(localRank).gpus()
                : assignments.stream().flatMap(rank -> rank.gpus().stream()).toList();
    }

    private List<Binding.Assignment> assign() {
        Binding binding = host.binding();
        List<Binding.Assignment> all =
                Collections.nCopies(ranks.length, new Binding.Assignment(new BitSet(), List.of()));
        try {
            if ((binding.binds() || binding.gpus().isPresent()) && ranks.length > 0) {
                all = binding.assign(facts(), ranks, host.otherJobs());
            }
        } catch (BindingException e) {
            failAll(String.valueOf(e.getMessage()), BAD_INPUT);
            return all;
        }
        for (int i = 0; binding.report() && i < ranks.length; i++) {
            BitSet own = all.get(i).threads();
            List<Gpu> gpus = all.get(i).gpus();
            notices.add("rank " + ranks[i]
                    + (own.isEmpty()
                            ? " is not bound"
                            : " is bound to " + facts().topology().describe(own))
                    + (gpus.isEmpty() ? "" : ", and has " + (gpus.size() == 1 ? "GPU " : "GPUs ") + Gpu.list(gpus)));
        }
        return all;
    }

    private void openToDebuggers(String debugRanks, String login) {
        try {
            debugPorts = Debugging.freePorts(
                    Arrays.stream(ranks).filter(Ranges.parse(debugRanks)::get).toArray());
            debugPorts.forEach((rank, port) -> notices.add(Debugging.notice(rank, login, port)));
        } catch (IOException e) {
            failAll("no loopback port is free for a debugger: " + e.getMessage(), JRUN_FAILED);
        }
    }

    private void failAll(String message, int status) {
        for (int rank : ranks) {
            failures.put(spec.programOf(rank), new CannotStartException(message, status));
        }
    }

    /** Probed only for a job that binds, has GPUs or runs JVMs. */
    private NodeFacts facts() {
        if (facts == null) {
            facts = probe.get();
        }
        return facts;
    }
}
