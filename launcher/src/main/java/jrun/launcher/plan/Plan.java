package jrun.launcher.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.Segment;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.plan.allocation.Allocation;
import jrun.launcher.plan.allocation.HostSource;
import jrun.launcher.plan.allocation.Offer;
import jrun.launcher.plan.output.OutputOptions;
import jrun.os.ExitStatus;
import jrun.os.hardware.NodeFacts;
import jrun.protocol.spec.JobSpec;
import jrun.start.Host;
import jrun.start.StartMethod;

/** Where daemons are needed, and what they will run. Planning reads the files that the user named, and no more. */
public final class Plan {
    private final Allocation allocation;
    private final Policy policy;
    /** The nodes of the allocation that get a daemon. */
    private final List<Integer> started;
    /** Empty for {@code --doctor} and {@code --pool}. */
    private final Optional<JobPlanner> job;

    private final Optional<HydraAlternative> hydra;
    private final Optional<WorkingDirectory> examined;
    private final Options options;
    private final boolean showsAllocation;
    private final boolean showsMap;
    private final boolean launches;

    private Plan(
            Allocation allocation,
            Policy policy,
            List<Integer> started,
            Optional<JobPlanner> job,
            Optional<HydraAlternative> hydra,
            Optional<WorkingDirectory> examined,
            Options options)
            throws UsageException {
        this.allocation = allocation;
        this.policy = policy;
        this.started = List.copyOf(started);
        this.job = job;
        this.hydra = hydra;
        this.options = options;
        this.examined = examined;
        this.launches = !options.isOn(Option.DO_NOT_LAUNCH);
        this.showsAllocation = options.isOn(Option.DISPLAY_ALLOCATION);
        this.showsMap = options.isOn(Option.DISPLAY_MAP, !launches && !showsAllocation);
        if (started.isEmpty()) {
            throw new UsageException(
                    "no host has a slot in " + allocation.offers().get(0).source());
        }
    }

    public static Plan of(Command.Run run, Invocation in) throws UsageException {
        return of(run, List.of(), in);
    }

    /** On the hosts of a rendezvous, if any have {@code joined} one. */
    public static Plan of(Command.Run run, List<String> joined, Invocation in) throws UsageException {
        return forJob(run, HostSource.of(joined, in), in);
    }

    /** A job on some of a pool's slots. */
    public static Plan inPool(Command.Run run, Invocation in, Allocation.Pool pool) throws UsageException {
        if (pool.hosts().isEmpty()) {
            throw new UsageException("the pool has lost all its hosts", ExitStatus.JRUN_FAILED);
        }
        return forJob(run, HostSource.inPool(pool, in), in);
    }

    /** Its options are mostly info keys, so a refusal names no defaults. */
    static Plan forSpawn(Command.Run run, Invocation in, Allocation.Pool offer) throws UsageException {
        return forJob(run, HostSource.inPool(offer, in), Optional.empty(), in);
    }

    public static Plan of(Command.Doctor doctor, List<String> joined, Invocation in) throws UsageException {
        WorkingDirectory directory = WorkingDirectory.of(doctor.options(), in);
        for (Segment segment : doctor.segments()) {
            Optional<Value> own = segment.options().last(Option.DIRECTORY);
            if (own.isPresent() && !WorkingDirectory.of(segment.options(), in).equals(directory)) {
                throw own.get().refusal("--doctor checks one directory at a time");
            }
        }
        return forEveryHost(doctor.options(), doctor.segments(), Optional.of(directory), joined, in);
    }

    public static Plan of(Command.Pool pool, List<String> joined, Invocation in) throws UsageException {
        return forEveryHost(pool.options(), pool.segments(), Optional.empty(), joined, in);
    }

    /** Refuses options that no hosts could make right, so that a rendezvous does not first wait for them all. */
    public static void checkWithoutHosts(Command.OnHosts command, Invocation in) throws UsageException {
        if (command instanceof Command.Run run) {
            try {
                OutputOptions.of(run.options());
                // A line for Hydra may be right by either rules, and a rankfile is for the leader alone to read.
                if (run.hydraOption().isEmpty() && !Policy.hasRankfile(run.options())) {
                    Policy.of(run.options(), in);
                }
            } catch (UsageException e) {
                throw e.withDefaultsNamed(run.options());
            }
        }
    }

    private static Plan forJob(Command.Run run, HostSource hosts, Invocation in) throws UsageException {
        try {
            return byEitherRules(run, hosts, in);
        } catch (UsageException e) {
            throw e.withDefaultsNamed(run.options());
        }
    }

    private static Plan byEitherRules(Command.Run run, HostSource hosts, Invocation in) throws UsageException {
        // Bad output options should not wait until the daemons have started.
        OutputOptions.of(run.options());
        if (run.hydraOption().isEmpty()) {
            return forJob(run, hosts, Optional.empty(), in);
        }
        Plan hydras;
        try {
            hydras = forJob(run.withHydrasRules(), hosts, Optional.empty(), in);
        } catch (UsageException notEvenForHydra) {
            return forJob(run, hosts, Optional.empty(), in);
        }
        try {
            return forJob(
                    run,
                    hosts,
                    Optional.of(new HydraAlternative(run.hydraOption().get(), hydras.job.orElseThrow())),
                    in);
        } catch (UsageException onlyForHydra) {
            return hydras;
        }
    }

    private static Plan forJob(Command.Run run, HostSource hosts, Optional<HydraAlternative> hydra, Invocation in)
            throws UsageException {
        Policy policy = Policy.of(run.options(), in);
        Allocation allocation = hosts.allocate(run.options(), run.segments(), policy.request());
        JobPlanner job = new JobPlanner(run, policy, allocation, in);
        Set<Integer> started = new TreeSet<>(job.nodesToStart());
        if (run.settings().maxRestarts() > 0) {
            // The spares.
            started.addAll(JobPlanner.offered(allocation));
        }
        return new Plan(
                allocation, policy, List.copyOf(started), Optional.of(job), hydra, Optional.empty(), run.options());
    }

    private static Plan forEveryHost(
            Options options,
            List<Segment> segments,
            Optional<WorkingDirectory> examined,
            List<String> joined,
            Invocation in)
            throws UsageException {
        try {
            Policy policy = Policy.of(options, in);
            Allocation allocation = HostSource.of(joined, in).allocate(options, segments, policy.request());
            return new Plan(
                    allocation,
                    policy,
                    JobPlanner.offered(allocation),
                    Optional.empty(),
                    Optional.empty(),
                    examined,
                    options);
        } catch (UsageException e) {
            throw e.withDefaultsNamed(options);
        }
    }

    /** The same job on the hosts that are left. No file is read again: it may have changed, or be a pipe. */
    Plan without(Set<String> lostHosts) throws UsageException {
        List<Integer> left = started.stream()
                .filter(node ->
                        !lostHosts.contains(allocation.nodes().get(node).host().name()))
                .toList();
        return new Plan(
                allocation.without(lostHosts),
                policy,
                left,
                Optional.of(job.orElseThrow().without(lostHosts)),
                hydra.isEmpty() ? hydra : Optional.of(hydra.get().without(lostHosts)),
                examined,
                options);
    }

    /**
     * What {@link #allHosts} have to offer.
     *
     * @param known by name, for the hosts that have a daemon; the others are taken to be like the smallest of these
     */
    public Resources resources(Map<String, NodeFacts> known) throws UsageException {
        NodeFacts smallest = JobPlanner.smallest(known.values());
        Map<String, NodeFacts> facts = new HashMap<>();
        List<NodeFacts> byNode = new ArrayList<>();
        for (Allocation.Node node : allocation.nodes()) {
            NodeFacts own = known.getOrDefault(node.host().name(), smallest);
            facts.put(node.host().name(), own);
            byNode.add(own);
        }
        Capacity[] capacities = Capacity.of(allocation, policy, byNode);
        List<Integer> slots = Stream.concat(started.stream(), reserveNodes().stream())
                .map(node -> capacities[node].slots())
                .toList();
        return new Resources(new Allocation.Pool(startMethod(), allHosts(), slots, isOnThisMachine()), facts, true);
    }

    /** For a host that has come to a rendezvous in the place of a lost one. */
    public int slotsOf(String host, NodeFacts facts) throws UsageException {
        return Capacity.cpus(facts, policy, host);
    }

    /** The rest of a job's allocation, where only the jobs that it spawns will need a daemon. */
    public List<Host> reserve() {
        return hostsOf(reserveNodes());
    }

    /** The {@link #hosts}, and then the {@link #reserve}. */
    public List<Host> allHosts() {
        return Stream.concat(hosts().stream(), reserve().stream()).toList();
    }

    private List<Integer> reserveNodes() {
        Set<Integer> taken = new HashSet<>(started);
        return IntStream.range(0, job.isPresent() ? allocation.nodes().size() : 0)
                .filter(node -> !taken.contains(node)
                        && allocation.nodes().get(node).slots().orElse(1) > 0)
                .boxed()
                .toList();
    }

    private List<Host> hostsOf(List<Integer> nodes) {
        return nodes.stream().map(node -> allocation.nodes().get(node).host()).toList();
    }

    private boolean isOnThisMachine() {
        return allocation.offers().get(0).kind() == Offer.Kind.THIS_MACHINE;
    }

    /** @param usual whether it is usual for the job in question, so that only the user's word rules it out */
    boolean mayOversubscribe(boolean usual) {
        return policy.oversubscribe().orElse(usual || isOnThisMachine());
    }

    /** By the name of each host, what not even an oversubscribed job may exceed. */
    Map<String, Integer> maxSlots() {
        Map<String, Integer> limits = new HashMap<>();
        allocation.nodes().forEach(node -> limits.put(node.host().name(), node.maxSlots()));
        return limits;
    }

    /** The directory that {@code --doctor} looks for on each host; empty for any other command. */
    public Optional<WorkingDirectory> examined() {
        return examined;
    }

    public StartMethod startMethod() {
        return allocation.startMethod();
    }

    /**
     * The hosts that need a daemon: those that get ranks, where that is known beforehand and no restart can change it.
     * At most one is local.
     */
    public List<Host> hosts() {
        return hostsOf(started);
    }

    /** By the name of each host, its component of a heterogeneous Slurm job; empty for any other job. */
    public Map<String, Integer> hetGroups() {
        Map<String, Integer> groups = new HashMap<>();
        allocation
                .nodes()
                .forEach(node -> node.hetGroup()
                        .ifPresent(group -> groups.put(node.host().name(), group)));
        return groups;
    }

    /** For stderr. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(options.warnings());
        warnings.addAll(allocation.warnings());
        job.ifPresent(planner -> warnings.addAll(planner.warnings()));
        return Collections.unmodifiableList(warnings);
    }

    /** What there is to warn of only once the job is placed, given the facts of each of the {@link #hosts}. */
    Optional<String> warning(JobSpec spec, List<NodeFacts> facts) throws UsageException {
        return hydra.isEmpty() ? Optional.empty() : hydra.get().warning(spec, started, facts);
    }

    /** What {@code --do-not-launch} prints. No host is asked for its hardware, so this machine's stands in. */
    public Optional<String> listingInsteadOfLaunch(Consumer<String> warn) throws UsageException {
        if (launches || job.isEmpty()) {
            return Optional.empty();
        }
        NodeFacts here = NodeFacts.probe();
        List<NodeFacts> facts = Collections.nCopies(started.size(), here);
        JobSpec spec = jobSpec(facts);
        warning(spec, facts).ifPresent(warn);
        String listing = listing(spec) + (spec.binding().binds() ? Listing.bindings(spec, here) : "");
        boolean guessed = (job.get().needsFacts() || spec.binding().binds())
                && !hosts().stream().allMatch(host -> host.own() && startMethod() != StartMethod.FORK);
        return Optional.of(listing + (guessed ? "Each host is taken to have the processors of this machine.\n" : ""));
    }

    /** The job, given the facts of each of the {@link #hosts}. */
    public JobSpec jobSpec(List<NodeFacts> facts) throws UsageException {
        return hydra.isEmpty()
                ? job.orElseThrow().jobSpec(started, facts)
                : hydra.get()
                        .jobSpec(
                                job.orElseThrow(),
                                started,
                                hosts().stream().map(Host::name).toList(),
                                facts);
    }

    /** The tables that the user asked for, for stdout. */
    public String listing(JobSpec spec) {
        return (showsAllocation ? Listing.allocation(allocation, started, spec) : "")
                + (showsMap ? Listing.map(spec) : "");
    }
}
